// Draws edges by their priorities, for LABOR, weights and exclusion, as RankedDraws.java does. A
// warp takes a segment, and all its lanes make each call together.
#include "draw.cuh"
#include "smallest.cuh"

// Mirrored by RankedKernel.java.
struct RankedHop {
  Hop hop;
  i64 by_source;
  i64 variate_layer;
  const int* quantiles;
  const float* uniform_curve;
  const float* blended_curve;
  // Two candidates per edge, used only if a fanout is above half of kSharedCandidates.
  u32* candidate_priorities;
  i64* candidate_payloads;
  i64 takes_all_segments;  // or else only the filtered ones
};

// Runs only with weights or exclusion.
KERNEL count_eligible(const Hop p) {
  const int lane = threadIdx.x % kWarp;
  for (i64 segment = p.known_segments() + thread_index() / kWarp; segment < p.segment_count();
       segment += thread_count() / kWarp) {
    const SegmentInfo own = p.infos[segment];
    if (!p.filters(own)) continue;
    const Column column = p.segments[segment];
    int count = 0;
    for (i64 first = 0; first < column.degree && count < p.enough_eligible; first += kWarp) {
      const i64 offset = first + lane;
      count += __popc(
          __ballot_sync(~0u, offset < column.degree && p.allows(segment, column, own, offset)));
    }
    __syncwarp();  // other lanes read what this one writes
    if (lane == 0) p.infos[segment].eligible = count;
  }
}

__device__ void take_last_eligible(const Draw& draw) {
  const int lane = threadIdx.x % kWarp;
  const int found = min(draw.take, draw.info.eligible);
  int free = found;
  for (i64 last = draw.column.degree - 1; free > 0 && last >= 0; last -= kWarp) {
    const i64 offset = last - lane;
    const bool wanted = offset >= 0 && draw.p.allows(draw.segment, draw.column, draw.info, offset);
    const u32 lanes = __ballot_sync(~0u, wanted);
    const int j = free - 1 - __popc(lanes & ((1u << lane) - 1));
    if (wanted && j >= 0 && !draw.replaces()) draw.add(j, offset);
    for (int round = 0; wanted && j >= 0 && draw.replaces() && round < draw.take; round++) {
      if (below(hash_at(draw.key(), round), found) == j) draw.add(round, offset);
    }
    free -= __popc(lanes);
  }
}

// Calls use(eligible, priority, offset, source) for each edge; the source only if priorities depend
// on it.
template <bool kFiltered, class Use>
__device__ void prioritize_edges(const RankedHop& r, const Draw& draw, const Variates& variates,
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
        u32 priority = variates.of(by_source ? edge.source : offset);
        bool eligible = inside;
        if (kFiltered) {
          eligible = edge.weight > 0 && !p.excludes(draw.segment, draw.column, draw.info, offset);
          if (p.graph.weights) priority = weighted_priority(curve, priority, edge.weight);
        }
        use(eligible, priority, offset, edge.source);
      });
}

template <bool kFiltered>
__device__ void take_smallest(const RankedHop& r, const Draw& draw, const Variates& variates) {
  constexpr int kSharedCandidates = 128;
  __shared__ u32 shared_priorities[kBlock / kWarp][kSharedCandidates];
  __shared__ i64 shared_payloads[kBlock / kWarp][kSharedCandidates];
  const int warp = threadIdx.x / kWarp;
  const bool shared = 2 * draw.take <= kSharedCandidates;
  i64* payloads = shared ? shared_payloads[warp] : r.candidate_payloads + 2ll * draw.first;
  Smallest smallest(shared ? shared_priorities[warp] : r.candidate_priorities + 2ll * draw.first,
                    payloads, shared ? kSharedCandidates : 2 * draw.take, draw.take);
  // A source that was read is kept, to spare it a second crossing of the bus.
  const bool keeps_sources = r.by_source && !r.hop.describes_edges();
  prioritize_edges<kFiltered>(r, draw, variates,
                              [&](bool eligible, u32 priority, i64 offset, i64 source) {
                                smallest.offer(eligible, priority, keeps_sources ? source : offset);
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
    prioritize_edges<true>(r, draw, variates.in_round(round),
                           [&](bool eligible, u32 priority, i64 offset, i64) {
                             if (eligible) best = min(best, (u64{priority} << 32) | offset);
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
  const BatchKeys& keys = *p.stage.keys;
  const auto key = [&](u64 period) { return hash_at(hash_at(period, r.variate_layer), 0); };
  const Variates of_sources{key(keys.period_key), key(keys.next_period_key), keys.cosine, keys.sine,
                            r.quantiles};
  const int segments = p.stage.counts->ids ? p.segment_count() : 0;
  for (i64 segment = thread_index() / kWarp; segment < segments;
       segment += thread_count() / kWarp) {
    if (p.offsets[segment] == p.offsets[segment + 1]) continue;
    const Draw draw(p, segment);
    const bool filtered = kFiltered && p.filters(draw.info);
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

// LABOR with no weights, exclusion or replacement, which needs fewer registers than
// draw_ranked_edges.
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
