// One hop, as segments.cu and draws.cu see it. A node has a segment for its first lane, and for
// each other in which it has edges.
#pragma once

#include "batch.cuh"
#include "graph_cache.cuh"
#include "links.cuh"
#include "traits.cuh"

// Mirrored by HopKernels.java.
struct Hop {
  Stage stage;
  Claimed previous;
  Indexes graph_indptr;
  Edges graph;
  GraphCache cache;
  Types types;
  HiddenEdges hidden;
  i64 number;
  const i64* fanouts;  // per edge type; negative for all edges
  i64 typed_segments;
  i64 from_new_nodes;
  i64 replace;
  i64 most_recent;
  i64 window;
  i64 sees_equal_times;
  i64 enough_eligible;
  i64 edge_capacity;
  i64 segment_capacity;
  i64 has_columns;  // or else count_edges finds them
  // These three are kept from hop to hop. With no traits, the segments are the columns.
  Column* columns;
  Column* segments;
  Traits* traits;
  int* offsets;  // per segment; with one lane, these are the next
  int* indptr;
  Indexes edge_ids;  // of all hops; no data if batches have none
  int* edge_types;

  __device__ int frontier() const { return stage.counts[-1].nodes; }

  __device__ int segment_count() const {
    return types.lanes == 1 ? frontier() : stage.counts->segments;
  }

  // The nodes whose columns earlier hops have read.
  __device__ int known() const { return number ? stage.counts[-2].nodes : 0; }

  __device__ int known_segments() const {
    return types.lanes == 1 ? known() : stage.counts[-1].segments;
  }

  __device__ int entry_of(int segment) const {
    return types.lanes == 1 ? segment : traits[segment].entry;
  }

  __device__ Traits traits_of(int segment) const { return traits ? traits[segment] : Traits{}; }

  __device__ bool filters(const Traits& own) const { return graph.weights || own.hides_edges; }

  // The graph may be across the bus, so kernels read a column's edges through these.
  __device__ Edges edges_of(const Column& column) const {
    Edges edges = graph;
    if (column.cached()) edges = cache.edges;
    return edges;
  }

  __device__ i64 source_at(const Column& column, i64 offset) const {
    return edges_of(column).sources.get(column.place() + offset);
  }

  __device__ float weight_at(const Column& column, i64 offset) const {
    return graph.weights ? edges_of(column).weights[column.place() + offset] : 1.0f;
  }

  __device__ int type_at(const Column& column, const Traits& own, i64 offset) const {
    return typed_segments ? own.type : edges_of(column).type(column.place() + offset);
  }

  __device__ bool hides(int segment, const Column& column, const Traits& own, i64 offset) const {
    return own.hides_edges &&
           hidden.contains(source_at(column, offset), stage.nodes.get(entry_of(segment)),
                           type_at(column, own, offset));
  }

  __device__ bool allows(int segment, const Column& column, const Traits& own, i64 offset) const {
    return weight_at(column, offset) > 0 && !hides(segment, column, own, offset);
  }
};

// A warp reads the column once, in aligned runs, with several loads in flight to hide the bus's
// latency. All its lanes call use(inside the column, offset, load(offset)) together, in order.
template <class Load, class Use>
__device__ void read_column(const Column& column, Load load, Use use) {
  constexpr int kLoads = 4;
  using Loaded = decltype(load(0));
  const int lane = threadIdx.x % kWarp;
  const auto inside = [&](i64 offset) { return offset >= 0 && offset < column.degree; };
  for (i64 first = -(column.place() % kWarp); first < column.degree; first += kLoads * kWarp) {
    Loaded loaded[kLoads];
#pragma unroll
    for (int i = 0; i < kLoads; i++) {
      const i64 offset = first + i * kWarp + lane;
      loaded[i] = inside(offset) ? load(offset) : Loaded{};
    }
#pragma unroll
    for (int i = 0; i < kLoads; i++) {
      const i64 run = first + i * kWarp;
      if (run >= column.degree) break;
      use(inside(run + lane), run + lane, loaded[i]);
    }
  }
}
