// The start of a hop, in the order below: finds the segments of the new frontier nodes, as
// Segments.java does. The sampler's own kernels follow.
#include "hop.cuh"
#include "scan.cuh"

// Runs only with a graph cache or SegmentInfo. A thread per node.
KERNEL find_columns(const Hop p) {
  for (i64 position = p.known() + thread_index(); position < p.frontier();
       position += thread_count()) {
    p.columns[position] = p.column_of(p.stage.nodes.get(position));
  }
  p.cache.acquire_found();
}

// Runs only with a graph cache, before the hop draws, so that a column crosses the bus once. Each
// lane visits a node, and the whole warp then copies each column that is due.
ROOMY_KERNEL cache_columns(const Hop p) {
  const int lane = threadIdx.x % kWarp;
  const i64 frontier = p.frontier();
  for (i64 position = p.known() + thread_index(); position - lane < frontier;
       position += thread_count()) {
    const bool missed = position < frontier && !p.columns[position].cached();
    const Column column = missed ? p.columns[position] : Column{};
    const i64 node = missed ? p.stage.nodes.get(position) : 0;
    const i64 place = missed ? p.cache.visit(node, column.degree) : -1;
    const u64 misses = __popc(__ballot_sync(~0u, missed));
    if (lane == 0 && misses) atomicAdd(&p.stage.counts->uncached_columns, misses);
    for (u32 due = __ballot_sync(~0u, place >= 0); due; due &= due - 1) {
      const int owner = __ffs(due) - 1;
      const Column from{__shfl_sync(~0u, column.begin, owner),
                        __shfl_sync(~0u, column.degree, owner)};
      const i64 target = __shfl_sync(~0u, place, owner);
      read_column(
          from, [&](i64 offset) { return p.graph.sources.get(from.begin + offset); },
          [&](bool inside, i64 offset, i64 source) {
            if (inside) p.cache.edges.sources.set(target + offset, source);
          });
      for (i64 offset = lane; offset < from.degree; offset += kWarp) {
        p.graph.copy_attributes(from.begin + offset, p.cache.edges, target + offset);
      }
    }
    __syncwarp();
    if (place >= 0) {
      p.cache.publish(node, place, column.degree);
      p.columns[position].begin = ~place;
    }
  }
}

// A node's in-edges of one type, which may be none.
struct Segment {
  Column edges;
  SegmentInfo info;

  __device__ Segment(const Hop& p, int position, int lane) {
    const int lanes = p.types.lanes;
    const i64 node = p.stage.nodes.get(position);
    const Column column = p.columns[position];
    const Edges all = p.edges_of(column);
    const int type = p.typed_segments ? p.types.incoming[p.types.of(node) * lanes + lane] : 0;
    i64 begin = column.place(), end = type < 0 ? begin : begin + column.degree;
    if (lanes > 1) {
      if (lane > 0) begin = all.first_of_type(begin, end, type);
      if (lane + 1 < lanes) end = all.first_of_type(begin, end, type + 1);
    }
    bool untimed = false;
    if (p.stage.node_times && p.typed_segments) {
      untimed = p.keep_past(all, type, p.stage.node_times[position], begin, end);
    }
    edges = {column.cached() ? ~begin : begin, end - begin};
    info = {position, lane, max(type, 0), p.excluded.cells && p.excluded.end_at(node), untimed, 0};
  }

  __device__ bool is_kept() const { return info.lane == 0 || edges.degree > 0; }

  __device__ void store(const Hop& p, int index) const {
    p.segments[index] = edges;
    p.infos[index] = info;
  }
};

// Runs only if each node has one segment, with a SegmentInfo. A thread per node.
KERNEL find_segments(const Hop p) {
  for (i64 position = p.known() + thread_index(); position < p.frontier();
       position += thread_count()) {
    Segment(p, position, 0).store(p, position);
  }
}

// Otherwise a prefix sum over the pairs of a new node and an edge type picks the segments.
__device__ i64 new_pairs(const Hop& p) { return max(0, p.frontier() - p.known()) * p.types.lanes; }

__device__ Segment segment_of(const Hop& p, u32 pair) {
  const u32 lanes = p.types.lanes;
  return Segment(p, p.known() + pair / lanes, pair % lanes);
}

ROOMY_KERNEL count_segments(const Hop p) {
  sum_ranges(new_pairs(p), p.stage.block_totals, [&](u32 i) { return segment_of(p, i).is_kept(); });
}

ROOMY_KERNEL list_segments(const Hop p) {
  const i64 known = p.frontier() ? p.known_segments() : 0;
  const i64 added = scan_ranges(
      new_pairs(p), p.stage.block_totals, [&](u32 i) { return segment_of(p, i).is_kept(); },
      [&](u32 i, i64 kept, i64 before) {
        if (kept && known + before < p.segment_capacity) segment_of(p, i).store(p, known + before);
      });
  if (holds_scan_total()) {
    p.stage.counts->wanted_segments = known + added;
    p.stage.counts->segments = known + added <= p.segment_capacity ? known + added : 0;
  }
}
