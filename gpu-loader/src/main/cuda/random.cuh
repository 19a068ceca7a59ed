// Gives the same bits as Hash, Shuffle, NeighborDraws, Variates, Gaussian and PriorityCurve in
// Java.
#pragma once

#include "common.cuh"

__device__ inline u64 hash_at(u64 key, u64 counter) {
  u64 x = key + (counter + 1) * 0x9E3779B97F4A7C15ull;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ull;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EBull;
  return x ^ (x >> 31);
}

__device__ inline i64 below(u64 hash, u64 bound) { return __umul64hi(hash >> 1, bound << 1); }

__device__ inline i64 shuffled_item(u64 key, u64 size, int half_bits, u64 index) {
  constexpr u64 kRounds = 8;
  const u64 mask = (1ull << half_bits) - 1;
  do {
    u64 left = index >> half_bits, right = index & mask;
    for (u64 round = 0; round < kRounds; round++) {
      const u64 mixed = left ^ (hash_at(key, (round << 32) | right) & mask);
      left = right;
      right = mixed;
    }
    index = (left << half_bits) | right;
  } while (index >= size);
  return index;
}

// Result j of Floyd's algorithm, without the results before it, so that each edge has its own
// thread. Draw j hits a chosen edge if an earlier draw had the same value, or if it names the
// substitute of an earlier draw that itself hit.
__device__ inline i64 floyd_offset(u64 key, i64 skipped, int j) {
  const i64 own = below(hash_at(key, j), skipped + j + 1);
  i64 drawn = own;
  for (int step = j;;) {
    for (int earlier = 0; earlier < step; earlier++) {
      if (below(hash_at(key, earlier), skipped + earlier + 1) == drawn) return skipped + j;
    }
    if (drawn < skipped || drawn == skipped + step) return own;
    step = static_cast<int>(drawn - skipped);
    drawn = below(hash_at(key, step), skipped + step + 1);
  }
}

// The variate of each source node for LABOR, or else of each offset in a segment.
struct Variates {
  u64 key;
  u64 next_key;
  i64 cosine;
  i64 sine;
  const int* quantiles;  // read only if the sine is not 0

  __device__ Variates in_round(int round) const {
    return {hash_at(key, round), hash_at(next_key, round), cosine, sine, quantiles};
  }

  __device__ u32 of(u64 source) const {
    constexpr int kBlendShift = 4;
    const u32 first = uniform(key, source);
    if (sine == 0) return first;
    const i64 sum = cosine * gaussian(first) + sine * gaussian(uniform(next_key, source));
    return static_cast<u32>(sum >> kBlendShift) ^ 0x80000000u;
  }

 private:
  __device__ static u32 mix(u32 x) {
    x = (x ^ (x >> 16)) * 0x85EBCA6Bu;
    x = (x ^ (x >> 13)) * 0xC2B2AE35u;
    return x ^ (x >> 16);
  }

  __device__ static u32 uniform(u64 key, u64 source) {
    return mix(mix(static_cast<u32>(source ^ key)) +
               static_cast<u32>((source >> 32) + (key >> 32)));
  }

  __device__ int gaussian(u32 variate) const {
    constexpr int kCellBits = 12;
    return __ldg(quantiles + (variate >> (32 - kCellBits)));
  }
};

// The intrinsics round each step, and are never fused. Positive floats order as their bits do.
__device__ inline u32 weighted_priority(const float* curve, u32 variate, float weight) {
  constexpr int kFractionBits = 20;
  const float* cell = curve + (variate >> kFractionBits);
  const float fraction = __fmul_rn(variate & ((1 << kFractionBits) - 1), 0x1p-20f);
  const float low = __ldg(cell), rise = __fsub_rn(__ldg(cell + 1), low);
  return __float_as_uint(__fdiv_rn(__fadd_rn(low, __fmul_rn(rise, fraction)), weight));
}
