// Where each segment's edges go: a prefix sum in two kernels with equal grids, like scan.cuh's. A
// block's share is not rounded to tiles, so that a small frontier still spreads over the grid.
#pragma once

#include "hop.cuh"
#include "scan.cuh"

// The consecutive segments that this block owns.
struct Share {
  int begin, end;

  __device__ explicit Share(const Hop& p) {
    const u32 count = p.segment_count(), size = (count + gridDim.x - 1) / gridDim.x;
    begin = min(count, blockIdx.x * size);
    end = min(count, begin + size);
  }
};

__device__ inline i64 edges_taken(const Hop& p, int segment) {
  if (p.from_new_nodes && segment < p.known_segments()) return 0;
  const Traits own = p.traits_of(segment);
  const i64 fanout = p.fanouts[own.type];
  const i64 eligible = p.filters(own) ? own.eligible : p.segments[segment].degree;
  if (fanout < 0 || eligible == 0) return eligible;
  return p.replace ? fanout : min(eligible, fanout);
}

// The first kernel. The thread that counts a segment calls prepare(segment) before it does.
template <class Prepare>
__device__ void sum_shares(const Hop& p, Prepare prepare) {
  const Share share(p);
  i64 sum = 0;
  for (int segment = share.begin + threadIdx.x; segment < share.end; segment += kBlock) {
    prepare(segment);
    sum += edges_taken(p, segment);
  }
  const i64 total = block_scan(sum).total;
  if (threadIdx.x == 0) p.stage.run_totals[blockIdx.x] = total;
}

// Up to kBlock consecutive segments, one for each thread.
struct Tile {
  int first_segment, segments;
  int own_offset;  // of this thread's segment
  int end_offset;
};

// The second: writes the offsets and the hop's count. If the edges fit, the whole block calls
// use(tile) for each of its tiles, with a barrier between two calls.
template <class Use>
__device__ void scan_shares(const Hop& p, Use use) {
  i64 earlier = 0, all = 0;
  for (u32 block = threadIdx.x; block < gridDim.x; block += kBlock) {
    const i64 total = p.stage.run_totals[block];
    all += total;
    if (block < blockIdx.x) earlier += total;
  }
  const i64 edges = block_scan(all).total;
  const bool fits = edges <= p.edge_capacity;
  if (thread_index() == 0) {
    p.offsets[p.segment_count()] = p.indptr[p.frontier()] = edges;
    p.stage.counts->wanted_items = edges;
    p.stage.counts->items = fits ? edges : 0;
  }
  if (!fits) return;
  const Share share(p);
  int carry = block_scan(earlier).total;
  for (int first = share.begin; first < share.end; first += kBlock) {
    const int segment = first + threadIdx.x;
    const Scanned scanned = block_scan(segment < share.end ? edges_taken(p, segment) : 0);
    const int offset = carry + scanned.before;
    if (segment < share.end) {
      p.offsets[segment] = offset;
      if (p.types.lanes > 1 && p.traits[segment].lane == 0) p.indptr[p.entry_of(segment)] = offset;
    }
    carry += scanned.total;
    use(Tile{first, min(kBlock, share.end - first), offset, carry});
  }
}
