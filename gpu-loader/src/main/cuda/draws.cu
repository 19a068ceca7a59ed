// Chooses each segment's edges, by the rules of docs/sampling.md, and claims their sources.
#include "edge_scan.cuh"
#include "smallest.cuh"

// Mirrored by HopKernels.java.
struct RankedHop {
  Hop hop;
  i64 by_source;
  i64 variate_layer;
  const int* quantiles;
  const float* uniform_curve;
  const float* blended_curve;
  // Two candidates per edge, or null if no fanout is above half of kSharedCandidates.
  u32* candidate_ranks;
  i64* candidate_payloads;
  i64 takes_all_segments;  // or else only the filtered ones
};

// One segment that takes edges.
struct Draw {
  const Hop& p;
  const int segment, entry, first, take;
  const Column column;
  const Traits traits;
  const i64 fanout;

  __device__ Draw(const Hop& hop, int index) : Draw(hop, index, hop.offsets + index) {}

  __device__ Draw(const Hop& hop, int index, const int* offsets)
      : p(hop),
        segment(index),
        entry(hop.entry_of(index)),
        first(offsets[0]),
        take(offsets[1] - first),
        column(hop.segments[index]),
        traits(hop.traits_of(index)),
        fanout(hop.fanouts[traits.type]) {}

  __device__ u64 key() const {
    return hash_at(hash_at(hash_at(p.stage.ticket->sample_key, p.number), traits.type), entry);
  }

  __device__ bool at_random() const {
    return fanout >= 0 && (p.replace || column.degree > fanout) &&
           (!p.most_recent || traits.untimed);
  }

  __device__ void add_source(int j, i64 source) const {
    p.stage.claim(first + j, source, p.stage.stamps ? p.stage.stamps[entry] : 0);
  }

  __device__ void add(int j, i64 offset) const {
    add_source(j, p.source_at(column, offset));
    if (!p.edge_ids.data) return;
    i64 edge = first + j;
    for (int earlier = 1; earlier <= p.number; earlier++) edge += p.stage.counts[-earlier].items;
    p.edge_ids.set(edge, p.edges_of(column).id(column.place() + offset));
    if (p.edge_types) p.edge_types[edge] = p.type_at(column, traits, offset);
  }
};

// Filtered segments are left out.
__device__ void draw_edge(const Draw& draw, int edge) {
  if (draw.p.filters(draw.traits)) return;
  const int j = edge - draw.first;
  const i64 skipped = draw.column.degree - draw.take;
  draw.add(j, !draw.at_random() ? skipped + j
              : draw.p.replace  ? below(hash_at(draw.key(), j), draw.column.degree)
                                : floyd_offset(draw.key(), skipped, j));
}

// For small fanouts: a block draws the edges of the segments that it scans, with a thread per edge.
ROOMY_KERNEL scan_and_draw_edges(const Hop p) {
  __shared__ int offsets[kBlock + 1];
  scan_shares(p, [&](const Tile& tile) {
    offsets[threadIdx.x] = tile.own_offset;
    if (threadIdx.x == 0) offsets[kBlock] = tile.end_offset;
    __syncthreads();
    for (int edge = offsets[0] + threadIdx.x; edge < tile.end_offset; edge += kBlock) {
      const int i = last_at_most(offsets, tile.segments, edge);
      draw_edge(Draw(p, tile.first_segment + i, offsets + i), edge);
    }
  });
}

// For any fanout: the whole grid shares the edges, so a hub costs no more than its share.
KERNEL draw_edges(const Hop p) {
  const int edges = p.stage.counts->items;
  for (i64 edge = thread_index(); edge < edges; edge += thread_count()) {
    draw_edge(Draw(p, last_at_most(p.offsets, p.segment_count(), edge)), edge);
  }
}

// The rest take a warp per segment, and all its lanes make each call together.

__device__ void take_last_eligible(const Draw& draw) {
  const int lane = threadIdx.x % kWarp;
  int free = draw.take;
  for (i64 last = draw.column.degree - 1; free > 0 && last >= 0; last -= kWarp) {
    const i64 offset = last - lane;
    const bool wanted =
        offset >= 0 && draw.p.allows(draw.segment, draw.column, draw.traits, offset);
    const u32 lanes = __ballot_sync(~0u, wanted);
    const int j = free - 1 - __popc(lanes & ((1u << lane) - 1));
    if (wanted && j >= 0) draw.add(j, offset);
    free -= __popc(lanes);
  }
}

// Calls use(eligible, rank, offset, source) for each edge; the source only if ranks depend on it.
template <bool kFiltered, class Use>
__device__ void rank_edges(const RankedHop& r, const Draw& draw, const Variates& variates,
                           Use use) {
  struct Loaded {
    i64 source;
    float weight;
  };
  const Hop& p = r.hop;
  const bool by_source = !kFiltered || r.by_source;
  const float* curve = variates.sine ? r.blended_curve : r.uniform_curve;
  read_column(
      draw.column,
      [&](i64 offset) {
        return Loaded{by_source ? p.source_at(draw.column, offset) : 0,
                      kFiltered ? p.weight_at(draw.column, offset) : 1.0f};
      },
      [&](bool inside, i64 offset, const Loaded& edge) {
        u32 rank = variates.of(by_source ? edge.source : offset);
        bool eligible = inside;
        if (kFiltered) {
          eligible = edge.weight > 0 && !p.hides(draw.segment, draw.column, draw.traits, offset);
          if (p.graph.weights) rank = weighted_rank(curve, rank, edge.weight);
        }
        use(eligible, rank, offset, edge.source);
      });
}

template <bool kFiltered>
__device__ void take_smallest(const RankedHop& r, const Draw& draw, const Variates& variates) {
  constexpr int kSharedCandidates = 128;
  __shared__ u32 shared_ranks[kBlock / kWarp][kSharedCandidates];
  __shared__ i64 shared_payloads[kBlock / kWarp][kSharedCandidates];
  const int warp = threadIdx.x / kWarp;
  const bool shared = 2 * draw.take <= kSharedCandidates;
  i64* payloads = shared ? shared_payloads[warp] : r.candidate_payloads + 2ll * draw.first;
  Smallest smallest(shared ? shared_ranks[warp] : r.candidate_ranks + 2ll * draw.first, payloads,
                    shared ? kSharedCandidates : 2 * draw.take, draw.take);
  // A source that was read is kept, to spare it a second crossing of the bus.
  const bool keeps_sources = r.by_source && !r.hop.edge_ids.data;
  rank_edges<kFiltered>(r, draw, variates, [&](bool eligible, u32 rank, i64 offset, i64 source) {
    smallest.offer(eligible, rank, keeps_sources ? source : offset);
  });
  smallest.prune();
  for (int j = threadIdx.x % kWarp; j < draw.take; j += kWarp) {
    keeps_sources ? draw.add_source(j, payloads[j]) : draw.add(j, payloads[j]);
  }
  __syncwarp();  // the next segment reuses the shared arrays
}

__device__ void take_in_rounds(const RankedHop& r, const Draw& draw, const Variates& variates) {
  for (int round = 0; round < draw.take; round++) {
    u64 best = ~0ull;
    rank_edges<true>(r, draw, variates.in_round(round),
                     [&](bool eligible, u32 rank, i64 offset, i64) {
                       if (eligible) best = min(best, (u64{rank} << 32) | offset);
                     });
    for (int distance = kWarp / 2; distance; distance /= 2) {
      best = min(best, __shfl_xor_sync(~0u, best, distance));
    }
    if (threadIdx.x % kWarp == 0) draw.add(round, static_cast<u32>(best));
  }
}

template <bool kFiltered, class Choose>
__device__ void draw_by_warps(const RankedHop& r, Choose choose) {
  const Hop& p = r.hop;
  const Ticket& ticket = *p.stage.ticket;
  const auto key = [&](u64 period) { return hash_at(hash_at(period, r.variate_layer), 0); };
  const Variates of_sources{key(ticket.period_key), key(ticket.next_period_key), ticket.cosine,
                            ticket.sine, r.quantiles};
  const int segments = p.stage.counts->items ? p.segment_count() : 0;
  for (i64 segment = thread_index() / kWarp; segment < segments;
       segment += thread_count() / kWarp) {
    if (p.offsets[segment] == p.offsets[segment + 1]) continue;
    const Draw draw(p, segment);
    const bool filtered = kFiltered && p.filters(draw.traits);
    if (!filtered && !r.takes_all_segments) continue;
    if (draw.at_random()) {
      choose(draw, !kFiltered || r.by_source ? of_sources : Variates{draw.key()});
    } else if (filtered) {
      take_last_eligible(draw);
    } else {
      for (int j = threadIdx.x % kWarp; j < draw.take; j += kWarp) draw.add(j, j);
    }
  }
}

// LABOR with no weights, exclusion or replacement, which needs fewer registers than the next.
KERNEL draw_layer_edges(const RankedHop r) {
  draw_by_warps<false>(r, [&](const Draw& draw, const Variates& variates) {
    take_smallest<false>(r, draw, variates);
  });
}

// Without the second bound, ptxas 13 spills registers to fit a third block on a multiprocessor.
extern "C" __global__ __launch_bounds__(kBlock, 2) void draw_ranked_edges(const RankedHop r) {
  draw_by_warps<true>(r, [&](const Draw& draw, const Variates& variates) {
    r.hop.replace ? take_in_rounds(r, draw, variates) : take_smallest<true>(r, draw, variates);
  });
}
