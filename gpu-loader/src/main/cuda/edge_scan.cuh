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

// The first kernel. taken(segment) is the number of edges that a segment adds.
template <class Taken>
__device__ void sum_shares(const Hop& p, Taken taken) {
  const Share share(p);
  i64 sum = 0;
  for (int segment = share.begin + threadIdx.x; segment < share.end; segment += kBlock) {
    sum += taken(segment);
  }
  const i64 total = block_scan(sum).total;
  if (threadIdx.x == 0) p.stage.block_totals[blockIdx.x] = total;
}

// Up to kBlock consecutive segments, one for each thread.
struct Tile {
  int first_segment, segments;
  int own_offset;  // of this thread's segment
  int end_offset;
};

// The second: writes the offsets and the hop's count. If the edges fit, the whole block calls
// use(tile) for each of its tiles, with a barrier between two calls.
template <class Taken, class Use>
__device__ void scan_shares(const Hop& p, Taken taken, Use use) {
  i64 earlier = 0, all = 0;
  for (u32 block = threadIdx.x; block < gridDim.x; block += kBlock) {
    const i64 total = p.stage.block_totals[block];
    all += total;
    if (block < blockIdx.x) earlier += total;
  }
  const i64 edges = block_scan(all).total;
  const bool fits = edges <= p.edge_capacity;
  if (thread_index() == 0) {
    p.offsets[p.segment_count()] = p.indptr[p.frontier()] = edges;
    p.stage.counts->wanted_ids = edges;
    p.stage.counts->ids = fits ? edges : 0;
  }
  if (!fits) return;
  const Share share(p);
  int carry = block_scan(earlier).total;
  for (int first = share.begin; first < share.end; first += kBlock) {
    const int segment = first + threadIdx.x;
    const Scanned scanned = block_scan(segment < share.end ? taken(segment) : 0);
    const int offset = carry + scanned.before;
    if (segment < share.end) {
      p.offsets[segment] = offset;
      if (p.types.lanes > 1 && p.infos[segment].lane == 0)
        p.indptr[p.position_of(segment)] = offset;
    }
    carry += scanned.total;
    use(Tile{first, min(kBlock, share.end - first), offset, carry});
  }
}
