// Random-walk neighbourhoods, as WalkDraws.java and WalkSteps.java make them. take_walks lists each
// node's neighbours in scratch memory, in no order of nodes. The other two kernels order them.
#include "edge_scan.cuh"

// RandomWalkSampling.java and WalkSteps.java repeat these.
constexpr int kMostVisits = 2048;
constexpr int kAttempts = 8;
constexpr i64 kNoNode = -1;

// Where one node's neighbours are in the scratch memory.
struct Neighbors {
  i64 first, count;
};

// Mirrored by WalkKernel.java.
struct Walks {
  Hop hop;
  i64 walks, length;
  Neighbors* neighbors;  // per node
  i64* sources;          // per edge
  int* visit_counts;

  __device__ int first_node() const { return hop.from_new_nodes ? hop.known() : 0; }

  __device__ i64 taken(int position) const {
    return position < first_node() ? 0 : neighbors[position].count;
  }
};

// The edge with this index among a column's edges in the past, or else the complement of their
// number.
__device__ i64 find_edge(const Hop& p, i64 node, const Column& column, i64 time, i64 index) {
  if (!p.stage.node_times) return index < column.degree ? column.place() + index : ~column.degree;
  const Edges all = p.edges_of(column);
  const i64 last = column.place() + column.degree;
  i64 seen = 0;
  for (i64 next = column.place(); next < last;) {
    i64 begin = next;
    const int type = all.types ? all.type(begin) : p.types.incoming[p.types.of(node)];
    i64 end = next = all.types ? all.first_of_type(begin + 1, last, type + 1) : last;
    p.keep_past(all, type, time, begin, end);
    if (index - seen < end - begin) return begin + index - seen;
    seen += end - begin;
  }
  return ~seen;
}

// The source of a uniformly drawn edge into the node that may be walked, or kNoNode.
__device__ i64 step_from(const Hop& p, i64 node, i64 time, u64 key) {
  const Column column = p.column_of(node);
  if (column.cached()) p.cache.acquire_found();
  const i64 edges = ~find_edge(p, node, column, time, kLastTime);
  const auto source_unless_excluded = [&](i64 index) {
    const i64 edge = find_edge(p, node, column, time, index);
    const Edges all = p.edges_of(column);
    const i64 source = all.sources.get(edge);
    const bool excluded = p.excluded.cells && !(p.keeps_history && all.times[edge] < time) &&
                          p.excluded.contains(source, node, all.types ? all.type(edge) : 0);
    return excluded ? kNoNode : source;
  };
#pragma unroll 1
  for (int attempt = 0; attempt < kAttempts && edges > 0; attempt++) {
    const i64 source = source_unless_excluded(below(hash_at(key, attempt), edges));
    if (source != kNoNode) return source;
  }
  // Most of the edges are excluded, so the others are counted.
  i64 allowed = 0;
  for (i64 i = 0; i < edges; i++) allowed += source_unless_excluded(i) != kNoNode;
  for (i64 i = 0, skipped = below(hash_at(key, kAttempts), allowed); i < edges; i++) {
    const i64 source = source_unless_excluded(i);
    if (source != kNoNode && skipped-- == 0) return source;
  }
  return kNoNode;
}

// Writes one walk's visits among those of its node, which are in order of step and then of walk.
__device__ void take_walk(const Walks& w, int position, int walk, i64* visited) {
  const Hop& p = w.hop;
  const i64 start = p.stage.nodes.get(position);
  const i64 time = p.stage.node_times ? p.stage.node_times[position] : 0;
  const u64 key = p.segment_key(0, position);
  i64 node = start;
  for (int visit = walk; visit < w.walks * w.length; visit += w.walks) {
    if (node != kNoNode) node = step_from(p, node, time, hash_at(key, visit));
    visited[visit] = node == start ? kNoNode : node;
  }
}

// How often a visit's node is visited, or 0 unless this is the first visit to it.
__device__ int count_if_first(const i64* visited, int visits, int visit) {
  const i64 node = visited[visit];
  int count = 0;
  for (int other = 0; other < visits && node != kNoNode; other++) {
    if (visited[other] != node) continue;
    if (other < visit) return 0;
    count++;
  }
  return count;
}

// Reserves scratch memory for a node's neighbours. The scan later writes the same total.
__device__ Neighbors reserve(const Hop& p, const int* counts, int visits) {
  i64 distinct = 0;
  for (int visit = 0; visit < visits; visit++) distinct += counts[visit] > 0;
  const u64 count = p.fanouts[0] < 0 ? distinct : min(distinct, p.fanouts[0]);
  u64* used = reinterpret_cast<u64*>(&p.stage.counts->wanted_ids);
  return {static_cast<i64>(atomicAdd(used, count)), static_cast<i64>(count)};
}

// The number of nodes that come before a first visit's: those visited more, or as much and sooner.
__device__ int place_of(const int* counts, int visits, int visit) {
  int place = 0;
  for (int other = 0; other < visits; other++) {
    place += counts[other] + (other < visit) > counts[visit];
  }
  return place;
}

// A block takes a group of nodes at a time, with a thread per walk and then a thread per visit.
// Visits are compared in pairs, since there are few and they are in shared memory.
extern "C" __global__ __launch_bounds__(kBlock, 2) void take_walks(const Walks w) {
  __shared__ i64 visited[kMostVisits];
  __shared__ int counts[kMostVisits];
  const Hop& p = w.hop;
  const int walks = w.walks, visits = walks * w.length, frontier = p.frontier();
  const int group = max(1, min(kBlock / walks, kMostVisits / visits));
  for (int first = w.first_node() + blockIdx.x * group; first < frontier;
       first += gridDim.x * group) {
    const int nodes = min(group, frontier - first);
    for (int i = threadIdx.x; i < nodes * walks; i += kBlock) {
      take_walk(w, first + i / walks, i % walks, visited + i / walks * visits);
    }
    __syncthreads();
    for (int i = threadIdx.x; i < nodes * visits; i += kBlock) {
      counts[i] = count_if_first(visited + i / visits * visits, visits, i % visits);
    }
    __syncthreads();
    if (threadIdx.x < nodes) {
      w.neighbors[first + threadIdx.x] = reserve(p, counts + threadIdx.x * visits, visits);
    }
    __syncthreads();
    for (int i = threadIdx.x; i < nodes * visits; i += kBlock) {
      if (counts[i] == 0) continue;
      const Neighbors own = w.neighbors[first + i / visits];
      const int place = place_of(counts + i / visits * visits, visits, i % visits);
      if (place < own.count && own.first + place < p.edge_capacity) {
        w.sources[own.first + place] = visited[i];
        w.visit_counts[own.first + place] = counts[i];
      }
    }
    __syncthreads();  // the next group reuses the shared arrays
  }
}

KERNEL count_walk_edges(const Walks w) {
  sum_shares(w.hop, [&](int position) { return w.taken(position); });
  w.hop.previous.resolve();
}

// A thread per node.
ROOMY_KERNEL add_walk_edges(const Walks w) {
  const Hop& p = w.hop;
  const auto taken = [&](int position) { return w.taken(position); };
  scan_shares(p, taken, [&](const Tile& tile) {
    const int position = tile.first_segment + threadIdx.x;
    if (threadIdx.x >= tile.segments || taken(position) == 0) return;
    const Neighbors own = w.neighbors[position];
    int* visit_counts = p.visit_counts + p.earlier_edges() + tile.own_offset;
    for (int j = 0; j < own.count; j++) {
      p.add_source(tile.own_offset + j, w.sources[own.first + j], position);
      visit_counts[j] = w.visit_counts[own.first + j];
    }
  });
}
