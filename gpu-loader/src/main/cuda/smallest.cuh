// A warp's selection of the sources with the smallest variates from a stream that it sees once.
// Candidates stay in the order of arrival, which breaks ties. All lanes make every call together.
#pragma once

#include "common.cuh"

class Smallest {
 public:
  // Both arrays hold `capacity` elements, which is at least `take + kWarp`.
  __device__ Smallest(u32* variates, i64* sources, u32 capacity, u32 take)
      : variates_(variates), sources_(sources), capacity_(capacity), take_(take) {}

  // Offers a source from each lane that has one.
  __device__ void offer(bool present, u32 variate, i64 source) {
    if (count_ + kWarp > capacity_) prune();
    append(present && variate < limit_, variate, source);
  }

  // Leaves the `take` smallest at the start of the arrays, visible to all lanes.
  __device__ void prune() {
    __syncwarp();
    if (count_ <= take_) return;
    // Bit by bit, the largest limit with at most `take` variates under it.
    u32 limit = 0, under = 0;
    for (u32 bit = 1u << 31; bit && under < take_; bit >>= 1) {
      const u32 count = count_under(limit | bit);
      if (count <= take_) {
        limit |= bit;
        under = count;
      }
    }
    keep(limit, take_ - under);
    limit_ = limit;
  }

 private:
  __device__ static u32 lane() { return threadIdx.x % kWarp; }

  __device__ static u32 before_lane(u32 lanes) { return __popc(lanes & ((1u << lane()) - 1)); }

  __device__ void append(bool wanted, u32 variate, i64 source) {
    const u32 lanes = __ballot_sync(~0u, wanted);
    if (wanted) {
      const u32 at = count_ + before_lane(lanes);
      variates_[at] = variate;
      sources_[at] = source;
    }
    count_ += __popc(lanes);
  }

  __device__ u32 count_under(u32 limit) const {
    u32 count = 0;
#pragma unroll 1
    for (u32 first = 0; first < count_; first += kWarp) {
      const u32 i = first + lane();
      count += __popc(__ballot_sync(~0u, i < count_ && variates_[i] < limit));
    }
    return count;
  }

  // Keeps the candidates under the limit, and the first `ties` that equal it.
  __device__ void keep(u32 limit, u32 ties) {
    const u32 candidates = count_;
    count_ = 0;
#pragma unroll 1
    for (u32 first = 0, tied = 0; first < candidates; first += kWarp) {
      const u32 i = first + lane();
      const bool present = i < candidates;
      const u32 variate = present ? variates_[i] : 0;
      const i64 source = present ? sources_[i] : 0;
      __syncwarp();  // other lanes overwrite what this one has read
      const u32 equal = __ballot_sync(~0u, present && variate == limit);
      const bool wins_tie = variate == limit && tied + before_lane(equal) < ties;
      append(present && (variate < limit || wins_tie), variate, source);
      tied += __popc(equal);
    }
    __syncwarp();
  }

  u32* variates_;
  i64* sources_;
  u32 capacity_;
  u32 take_;
  u32 count_ = 0;
  u64 limit_ = 1ull << 32;  // a later source needs a variate under this
};
