// An exclusive prefix sum over a count that only the device knows, in two kernels with equal
// grids. No block waits for another, so nothing depends on block order or memory fences.
#pragma once

#include "common.cuh"

struct Scanned {
  i64 before;
  i64 total;
};

// Every thread of the block must call it.
__device__ inline Scanned block_scan(i64 value) {
  __shared__ i64 warp_totals[kBlock / kWarp];
  const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp;
  i64 inclusive = value;
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const i64 lower = __shfl_up_sync(~0u, inclusive, distance);
    if (lane >= distance) inclusive += lower;
  }
  __syncthreads();  // the previous call may still be reading
  if (lane == kWarp - 1) warp_totals[warp] = inclusive;
  __syncthreads();
  Scanned result{inclusive - value, 0};
  for (int other = 0; other < kBlock / kWarp; other++) {
    if (other < warp) result.before += warp_totals[other];
    result.total += warp_totals[other];
  }
  return result;
}

// The consecutive indexes that this block owns, in whole tiles.
struct BlockRange {
  i64 begin, end;

  __device__ explicit BlockRange(i64 count) {
    const i64 tiles = (count + kBlock - 1) / kBlock;
    const i64 size = (tiles + gridDim.x - 1) / gridDim.x * kBlock;
    begin = min(count, blockIdx.x * size);
    end = min(count, begin + size);
  }
};

// The first kernel: stores the sum of value(i) over each block's range.
template <class Value>
__device__ void sum_ranges(i64 count, i64* block_totals, Value value) {
  const BlockRange range(count);
  i64 sum = 0;
  for (i64 i = range.begin + threadIdx.x; i < range.end; i += kBlock) sum += value(i);
  const i64 total = block_scan(sum).total;
  if (threadIdx.x == 0) block_totals[blockIdx.x] = total;
}

// The second: calls emit(i, value(i), the sum before i). Only the last block's result, the sum of
// all values, is meaningful.
template <class Value, class Emit>
__device__ i64 scan_ranges(i64 count, const i64* block_totals, Value value, Emit emit) {
  i64 earlier = 0;
  for (u32 block = threadIdx.x; block < blockIdx.x; block += kBlock) earlier += block_totals[block];
  i64 carry = block_scan(earlier).total;
  const BlockRange range(count);
  for (i64 tile = range.begin; tile < range.end; tile += kBlock) {
    const i64 i = tile + threadIdx.x;
    const i64 own = i < range.end ? value(i) : 0;
    const Scanned scanned = block_scan(own);
    if (i < range.end) emit(i, own, carry + scanned.before);
    carry += scanned.total;
  }
  return carry;
}

__device__ inline bool holds_scan_total() {
  return blockIdx.x == gridDim.x - 1 && threadIdx.x == 0;
}
