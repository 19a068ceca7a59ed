// One hop, as every sampler's kernels see it. A segment is a node's in-edges, or those of one type.
// A node has a segment for its first incoming edge type, and for each other that it has edges of.
#pragma once

#include "batch.cuh"
#include "graph_cache.cuh"
#include "links.cuh"
#include "segment_info.cuh"

// Mirrored by HopKernels.java.
struct Hop {
  Stage stage;
  Claimed previous;
  Indexes graph_indptr;
  Edges graph;
  GraphCache cache;
  Types types;
  ExcludedEdges excluded;
  i64 number;
  const i64* fanouts;  // per edge type; negative for all edges
  i64 typed_segments;
  i64 from_new_nodes;
  i64 replace;
  i64 most_recent;
  const i64* windows;  // per edge type, where 0 is no limit; null if none has one
  i64 sees_equal_times;
  i64 keeps_history;    // of an excluded pair of nodes
  i64 enough_eligible;  // the largest fanout
  i64 edge_capacity;
  i64 segment_capacity;
  i64 has_columns;  // or else count_edges finds them
  // These three are kept from hop to hop. If infos is null, the segments are the columns.
  Column* columns;
  Column* segments;
  SegmentInfo* infos;
  int* offsets;  // per segment; the same as indptr if each node has one
  int* indptr;
  Indexes edge_ids;  // of all hops; no data if batches have none
  int* edge_types;
  int* visit_counts;

  __device__ int frontier() const { return stage.counts[-1].nodes; }

  __device__ int segment_count() const {
    return types.lanes == 1 ? frontier() : stage.counts->segments;
  }

  // The nodes whose columns earlier hops have read.
  __device__ int known() const { return number ? stage.counts[-2].nodes : 0; }

  __device__ int known_segments() const {
    return types.lanes == 1 ? known() : stage.counts[-1].segments;
  }

  __device__ int position_of(int segment) const {
    return types.lanes == 1 ? segment : infos[segment].position;
  }

  __device__ SegmentInfo info_of(int segment) const {
    return infos ? infos[segment] : SegmentInfo{};
  }

  __device__ bool filters(const SegmentInfo& own) const {
    return graph.weights || own.has_exclusions;
  }

  __device__ bool describes_edges() const { return edge_ids.data || edge_types; }

  // The edges of the hops before this one.
  __device__ i64 earlier_edges() const {
    i64 edges = 0;
    for (int earlier = 1; earlier <= number; earlier++) edges += stage.counts[-earlier].ids;
    return edges;
  }

  __device__ u64 segment_key(int type, int position) const {
    return hash_at(hash_at(hash_at(stage.keys->sample_key, number), type), position);
  }

  // Sets the source of one of this hop's edges, whose destination is at the given position.
  __device__ void add_source(int edge, i64 source, int position) const {
    stage.claim(edge, source, stage.tags ? stage.tags[position] : 0);
  }

  // If the column is cached, call cache.acquire_found before reading its edges.
  __device__ Column column_of(i64 node) const {
    Column column;
    if (!cache.find(node, column)) {
      column.begin = graph_indptr.get(node);
      column.degree = graph_indptr.get(node + 1) - column.begin;
    }
    return column;
  }

  // Narrows edges of one type to those that a seed at this time sees. Returns whether they have no
  // times, so that the window does not apply.
  __device__ bool keep_past(const Edges& all, int type, i64 time, i64& begin, i64& end) const {
    const i64 window = windows && begin < end ? windows[type] : 0;
    end = all.first_at_time(begin, end, time + (sees_equal_times && time != kLastTime));
    const bool untimed = begin < end && all.times[begin] == kNoTime;
    if (window && !untimed) {
      begin = all.first_at_time(begin, end, max(time, kNoTime + window) - window);
    }
    return untimed;
  }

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

  __device__ int type_at(const Column& column, const SegmentInfo& own, i64 offset) const {
    return typed_segments ? own.type : edges_of(column).type(column.place() + offset);
  }

  __device__ bool excludes(int segment, const Column& column, const SegmentInfo& own,
                           i64 offset) const {
    return own.has_exclusions &&
           !(keeps_history && edges_of(column).times[column.place() + offset] <
                                  stage.node_times[position_of(segment)]) &&
           excluded.contains(source_at(column, offset), stage.nodes.get(position_of(segment)),
                             type_at(column, own, offset));
  }

  __device__ bool allows(int segment, const Column& column, const SegmentInfo& own,
                         i64 offset) const {
    return weight_at(column, offset) > 0 && !excludes(segment, column, own, offset);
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
