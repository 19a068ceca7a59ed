// Lists the sampled edges and their mirrors, as BidirectionalEdges.java does, with the kernels in
// the order below. These candidates are dealt to their segments and sorted there by a key, and the
// first of each source is kept. No two keys of a segment are equal, so the deal's order is lost.
#include "subgraph.cuh"

// All mirrored by SubgraphKernels.java.
struct SampledEdge {
  i64 id;
  int source, destination, type;  // the ends are positions
};

struct EdgeType {
  i64 lane;
  i64 is_merged;  // or else it keeps its sampled edges as they are
  i64 id_start;   // in mirror_ids, or -1 if its mirrors keep their ids
};

struct Bidirectional {
  Subgraph list;
  i64 hops;
  SampledEdge* sampled;
  const EdgeType* edge_types;
  const i64* receivers;  // per edge type and mirror: an edge type, or -1
  i64 most_mirrors;
  i64 spares_mirrors;  // from exclusion
  Indexes mirror_ids;
  u32* segments;  // per candidate
  int* kept_before;
  // A key is a source, above a bit for a mirror, above the number of a sampled edge.
  u64* keys;

  static constexpr u32 kMirror = 1u << 31;

  // The edges of the first hops, or none if the batch overflowed.
  __device__ i64 edges_of(i64 first_hops) const {
    i64 edges = 0;
    for (int hop = 0; hop < first_hops; hop++) edges += list.counts[hop - hops].ids;
    return list.counts[-1].nodes ? edges : 0;
  }

  // After scan_sizes.
  __device__ i64 candidates() const { return list.starts[list.fitting_segments()]; }

  __device__ bool is_kept(i64 i) const {
    return i == 0 || segments[i] != segments[i - 1] || keys[i] >> 32 != keys[i - 1] >> 32;
  }
};

struct JoinedHop {
  Bidirectional all;
  i64 number;
  const int* indptr;
  const int* sources;
  const u32* positions;  // by cell, where the sources are still cells of the node table
};

struct Merge {
  Bidirectional all;
  i64 run;     // a segment's keys are sorted in runs of this length
  i64 fan_in;  // how many of them become one
  u64* merged;
};

// Copies a hop's edges out of the arrays that the list will overwrite.
KERNEL join_hop(const JoinedHop p) {
  const Subgraph& list = p.all.list;
  const i64 earlier = p.all.edges_of(p.number), edges = p.all.edges_of(p.number + 1) - earlier;
  const int frontier = list.counts[p.number - p.all.hops - 1].nodes;
  for (i64 edge = thread_index(); edge < edges; edge += thread_count()) {
    SampledEdge& own = p.all.sampled[earlier + edge];
    own.id = list.edge_ids.data ? list.edge_ids.get(earlier + edge) : 0;
    own.source = p.positions ? p.positions[p.sources[edge]] : p.sources[edge];
    own.destination = last_at_most(p.indptr, frontier, edge);
    own.type = list.edge_types ? list.edge_types[earlier + edge] : 0;
  }
}

// Calls use(segment, key) for each of this thread's candidates.
template <class Use>
__device__ void for_candidates(const Bidirectional& p, Use use) {
  const i64 edges = p.edges_of(p.hops);
  for (i64 edge = thread_index(); edge < edges; edge += thread_count()) {
    const SampledEdge own = p.sampled[edge];
    const EdgeType& type = p.edge_types[own.type];
    const u64 order = type.is_merged ? own.source : edge;
    use(own.destination * p.list.types.lanes + type.lane, order << 32 | edge);
    for (int mirror = 0; mirror < p.most_mirrors; mirror++) {
      const int receiver = p.receivers[own.type * p.most_mirrors + mirror];
      if (receiver < 0) break;
      if (p.spares_mirrors || !p.list.excludes(p.list.nodes.get(own.destination),
                                               p.list.nodes.get(own.source), receiver)) {
        use(own.source * p.list.types.lanes + p.edge_types[receiver].lane,
            static_cast<u64>(own.destination) << 32 | p.kMirror | edge);
      }
    }
  }
}

// The sizes start at zero, and scan_sizes follows.
ROOMY_KERNEL count_candidates(const Bidirectional p) {
  for_candidates(p, [&](i64 segment, u64) { atomicAdd(p.list.sizes + segment, 1); });
}

ROOMY_KERNEL deal_candidates(const Bidirectional p) {
  if (!p.list.counts->nodes) return;
  for_candidates(p, [&](i64 segment, u64 key) {
    const int place = p.list.starts[segment] + atomicAdd(p.list.sizes + segment, -1) - 1;
    p.segments[place] = segment;
    p.keys[place] = key;
  });
}

// One round of a merge sort, with a thread per key, which counts the smaller keys in each run.
KERNEL merge_runs(const Merge p) {
  const u64* keys = p.all.keys;
  const i64 count = p.all.candidates(), width = p.run * p.fan_in;
  for (i64 i = thread_index(); i < count; i += thread_count()) {
    const int* starts = p.all.list.starts + p.all.segments[i];
    const i64 begin = i - ((i - starts[0]) & (width - 1)), end = min(begin + width, i64{starts[1]});
    const u64 key = keys[i];
    i64 place = begin;
    for (i64 run = begin; run < end; run += p.run) {
      const i64 run_end = min(run + p.run, end);
      const bool own = run <= i && i < run_end;
      place +=
          (own ? i : first_not(run, run_end, [&](i64 other) { return keys[other] < key; })) - run;
    }
    p.merged[place] = key;
  }
}

KERNEL count_kept(const Bidirectional p) {
  sum_ranges(p.candidates(), p.list.block_totals, [&](i64 i) { return p.is_kept(i); });
}

KERNEL number_kept(const Bidirectional p) {
  const i64 count = p.candidates();
  const i64 kept = scan_ranges(
      count, p.list.block_totals, [&](i64 i) { return p.is_kept(i); },
      [&](i64 i, i64, i64 before) { p.kept_before[i] = before; });
  if (holds_scan_total()) {
    p.kept_before[count] = kept;
    if (p.list.counts->nodes) p.list.counts->ids = p.list.counts->wanted_ids = kept;
  }
}

ROOMY_KERNEL write_kept(const Bidirectional p) {
  const Subgraph& list = p.list;
  const i64 segments = list.fitting_segments(), count = p.candidates();
  for (i64 segment = thread_index(); segment <= segments; segment += thread_count()) {
    list.set_offset(segment, p.kept_before[list.starts[segment]]);
  }
  for (i64 i = thread_index(); i < count; i += thread_count()) {
    if (!p.is_kept(i)) continue;
    const bool mirrored = p.keys[i] & p.kMirror;
    const SampledEdge own = p.sampled[p.keys[i] & (p.kMirror - 1)];
    const int place = p.kept_before[i], type = mirrored ? list.type_of(p.segments[i]) : own.type;
    list.indices[place] = mirrored ? own.destination : own.source;
    if (list.edge_types) list.edge_types[place] = type;
    if (list.edge_ids.data) {
      const i64 start = mirrored && p.mirror_ids.data ? p.edge_types[type].id_start : -1;
      list.edge_ids.set(place, start < 0 ? own.id : p.mirror_ids.get(start + own.id));
    }
  }
}
