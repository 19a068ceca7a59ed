// Lists every eligible edge between a batch's nodes, as InducedEdges.java does. A warp reads each
// segment twice: to count its edges and, after scan_sizes, to write them.
#include "edges.cuh"
#include "subgraph.cuh"

// Mirrored by SubgraphKernels.java.
struct Induced {
  Subgraph list;
  NodeTable table;
  Indexes graph_indptr;
  Edges graph;
};

// Calls use(edge, its source's position, its type, the number before it), and returns the count.
template <class Use>
__device__ int for_induced(const Induced& p, u32 segment, Use use) {
  const int type = p.list.type_of(segment), lane = threadIdx.x % kWarp;
  if (type < 0) return 0;
  const i64 node = p.list.node_of(segment);
  i64 begin = p.graph_indptr.get(node), end = p.graph_indptr.get(node + 1);
  if (p.list.types.lanes > 1) {
    begin = p.graph.first_of_type(begin, end, type);
    end = p.graph.first_of_type(begin, end, type + 1);
  }
  int count = 0;
  for (; begin < end; begin += kWarp) {
    const i64 edge = begin + lane;
    const i64 source = edge < end ? p.graph.sources.get(edge) : -1;
    const int position = source < 0 ? -1 : p.table.find(source);
    const bool wanted = position >= 0 && (!p.graph.weights || p.graph.weights[edge] > 0) &&
                        !p.list.excludes(source, node, type);
    const u32 lanes = __ballot_sync(~0u, wanted);
    if (wanted) use(edge, position, type, count + __popc(lanes & ((1u << lane) - 1)));
    count += __popc(lanes);
  }
  return count;
}

ROOMY_KERNEL count_induced(const Induced p) {
  const i64 segments = p.list.segment_count();
  for (i64 segment = thread_index() / kWarp; segment < segments;
       segment += thread_count() / kWarp) {
    const int count = for_induced(p, segment, [](i64, int, int, int) {});
    if (threadIdx.x % kWarp == 0) p.list.sizes[segment] = count;
  }
}

ROOMY_KERNEL write_induced(const Induced p) {
  const Subgraph& list = p.list;
  const i64 segments = list.fitting_segments();
  for (i64 segment = thread_index() / kWarp; segment <= segments;
       segment += thread_count() / kWarp) {
    const int first = list.starts[segment];
    if (threadIdx.x % kWarp == 0) list.set_offset(segment, first);
    if (segment == segments || list.sizes[segment] == 0) continue;
    for_induced(p, segment, [&](i64 edge, int position, int type, int before) {
      list.indices[first + before] = position;
      if (list.edge_ids.data) list.edge_ids.set(first + before, p.graph.id(edge));
      if (list.edge_types) list.edge_types[first + before] = type;
    });
  }
}
