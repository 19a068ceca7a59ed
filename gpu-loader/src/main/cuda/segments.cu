// The start of a hop, in the order below: finds the segments of the new frontier nodes, as
// Segments.java does, and then where each segment's edges go.
#include "edge_scan.cuh"

__device__ void find_column(const Hop& p, i64 entry) {
  const i64 node = p.stage.nodes.get(entry);
  Column column;
  if (!p.cache.find(node, column)) {
    column.begin = p.graph_indptr.get(node);
    column.degree = p.graph_indptr.get(node + 1) - column.begin;
  }
  p.columns[entry] = column;
}

// Runs only with a graph cache or traits. A thread per node.
KERNEL find_columns(const Hop p) {
  for (i64 entry = p.known() + thread_index(); entry < p.frontier(); entry += thread_count()) {
    find_column(p, entry);
  }
  p.cache.acquire_found();
}

// Runs only with a graph cache, before the hop draws, so that a column crosses the bus once. Each
// lane visits a node, and the whole warp then copies each column that is due.
ROOMY_KERNEL cache_columns(const Hop p) {
  const int lane = threadIdx.x % kWarp;
  const i64 frontier = p.frontier();
  for (i64 entry = p.known() + thread_index(); entry - lane < frontier; entry += thread_count()) {
    const bool missed = entry < frontier && !p.columns[entry].cached();
    const Column column = missed ? p.columns[entry] : Column{};
    const i64 node = missed ? p.stage.nodes.get(entry) : 0;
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
      p.columns[entry].begin = ~place;
    }
  }
}

// A node's edges in one lane, which may be none.
struct Segment {
  Column edges;
  Traits traits;

  __device__ Segment(const Hop& p, int entry, int lane) {
    const int lanes = p.types.lanes;
    const i64 node = p.stage.nodes.get(entry);
    const Column column = p.columns[entry];
    const Edges all = p.edges_of(column);
    const int type = p.typed_segments ? p.types.incoming[p.types.of(node) * lanes + lane] : 0;
    i64 begin = column.place(), end = type < 0 ? begin : begin + column.degree;
    if (lanes > 1) {
      if (lane > 0) begin = all.first_of_type(begin, end, type);
      if (lane + 1 < lanes) end = all.first_of_type(begin, end, type + 1);
    }
    bool untimed = false;
    if (p.stage.node_times) {
      const i64 time = p.stage.node_times[entry];
      end = all.first_at_time(begin, end, time + (p.sees_equal_times && time != kLastTime));
      untimed = begin < end && all.times[begin] == kNoTime;
      if (p.window && !untimed) {
        begin = all.first_at_time(begin, end, max(time, kNoTime + p.window) - p.window);
      }
    }
    edges = {column.cached() ? ~begin : begin, end - begin};
    traits = {entry, lane, max(type, 0), p.hidden.cells && p.hidden.end_at(node), untimed, 0};
  }

  __device__ bool is_kept() const { return traits.lane == 0 || edges.degree > 0; }

  __device__ void store(const Hop& p, int index) const {
    p.segments[index] = edges;
    p.traits[index] = traits;
  }
};

// Runs only if there are traits and one lane. A thread per node.
KERNEL find_segments(const Hop p) {
  for (i64 entry = p.known() + thread_index(); entry < p.frontier(); entry += thread_count()) {
    Segment(p, entry, 0).store(p, entry);
  }
}

// With several lanes, a prefix sum over the pairs of a new node and a lane picks the segments.
__device__ i64 new_pairs(const Hop& p) { return max(0, p.frontier() - p.known()) * p.types.lanes; }

__device__ Segment segment_of(const Hop& p, u32 pair) {
  const u32 lanes = p.types.lanes;
  return Segment(p, p.known() + pair / lanes, pair % lanes);
}

ROOMY_KERNEL count_segments(const Hop p) {
  sum_runs(new_pairs(p), p.stage.run_totals, [&](u32 i) { return segment_of(p, i).is_kept(); });
}

ROOMY_KERNEL list_segments(const Hop p) {
  const i64 known = p.frontier() ? p.known_segments() : 0;
  const i64 added = scan_runs(
      new_pairs(p), p.stage.run_totals, [&](u32 i) { return segment_of(p, i).is_kept(); },
      [&](u32 i, i64 kept, i64 before) {
        if (kept && known + before < p.segment_capacity) segment_of(p, i).store(p, known + before);
      });
  if (holds_scan_total()) {
    p.stage.counts->wanted_segments = known + added;
    p.stage.counts->segments = known + added <= p.segment_capacity ? known + added : 0;
  }
}

// Runs only with weights or exclusion. A warp per segment.
KERNEL count_eligible(const Hop p) {
  const int lane = threadIdx.x % kWarp;
  for (i64 segment = p.known_segments() + thread_index() / kWarp; segment < p.segment_count();
       segment += thread_count() / kWarp) {
    const Traits own = p.traits[segment];
    if (!p.filters(own)) continue;
    const Column column = p.segments[segment];
    int count = 0;
    for (i64 first = 0; first < column.degree && count < p.enough_eligible; first += kWarp) {
      const i64 offset = first + lane;
      count += __popc(
          __ballot_sync(~0u, offset < column.degree && p.allows(segment, column, own, offset)));
    }
    __syncwarp();  // other lanes read what this one writes
    if (lane == 0) p.traits[segment].eligible = count;
  }
}

KERNEL count_edges(const Hop p) {
  sum_shares(p, [&](int segment) {
    if (!p.has_columns && segment >= p.known()) find_column(p, segment);
  });
  p.previous.resolve();
}

// Runs only where scan_and_draw_edges does not.
KERNEL scan_edges(const Hop p) {
  scan_shares(p, [](const Tile&) {});
}
