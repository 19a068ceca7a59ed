// A warp's selection of the payloads with the smallest priorities from a stream that it sees once.
// Candidates stay in the order of arrival, which breaks ties. All lanes make every call together.
#pragma once

#include "common.cuh"

class Smallest {
 public:
  // Both arrays hold `capacity` elements, which is at least `take + kWarp`.
  __device__ Smallest(u32* priorities, i64* payloads, u32 capacity, u32 take)
      : priorities_(priorities), payloads_(payloads), capacity_(capacity), take_(take) {}

  // Offers a payload from each lane that has one.
  __device__ void offer(bool present, u32 priority, i64 payload) {
    if (count_ + kWarp > capacity_) prune();
    append(present && priority < limit_, priority, payload);
  }

  // Leaves the `take` smallest at the start of the arrays, visible to all lanes.
  __device__ void prune() {
    __syncwarp();
    if (count_ <= take_) return;
    // Bit by bit, the largest limit with at most `take` priorities under it.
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

  __device__ void append(bool wanted, u32 priority, i64 payload) {
    const u32 lanes = __ballot_sync(~0u, wanted);
    if (wanted) {
      const u32 at = count_ + before_lane(lanes);
      priorities_[at] = priority;
      payloads_[at] = payload;
    }
    count_ += __popc(lanes);
  }

  __device__ u32 count_under(u32 limit) const {
    u32 count = 0;
#pragma unroll 1
    for (u32 first = 0; first < count_; first += kWarp) {
      const u32 i = first + lane();
      count += __popc(__ballot_sync(~0u, i < count_ && priorities_[i] < limit));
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
      const u32 priority = present ? priorities_[i] : 0;
      const i64 payload = present ? payloads_[i] : 0;
      __syncwarp();  // other lanes overwrite what this one has read
      const u32 equal = __ballot_sync(~0u, present && priority == limit);
      const bool wins_tie = priority == limit && tied + before_lane(equal) < ties;
      append(present && (priority < limit || wins_tie), priority, payload);
      tied += __popc(equal);
    }
    __syncwarp();
  }

  u32* priorities_;
  i64* payloads_;
  u32 capacity_;
  u32 take_;
  u32 count_ = 0;
  u64 limit_ = 1ull << 32;  // a later payload needs a priority under this
};
