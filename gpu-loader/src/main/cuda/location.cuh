// An entry of a unified cache's directory, as GpuSlotAssigner.java writes it.
#pragma once

#include "common.cuh"

struct Location {
  static constexpr int kHolderBits = 8;
  i64 bits;

  // The place of the GPU that has the row plus one, or 0 for the host.
  __device__ int holder() const { return bits & ((1 << kHolderBits) - 1); }

  // Its slot on that GPU, or its row on the host.
  __device__ i64 index() const { return bits >> kHolderBits; }
};
