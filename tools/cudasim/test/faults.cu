// Kernels with planted faults.
#include <cassert>

#define KERNEL extern "C" __global__ void

KERNEL readAt(const int* in, int* out, int index) { *out = in[threadIdx.x == 5 ? index : 0]; }

KERNEL writeAt(int* out, int index) { out[index] = 7; }

KERNEL readVector(const int4* in, int4* out) { *out = *in; }

KERNEL sharedAt(int* out, int index) {
  __shared__ int first[32], second[32];
  first[threadIdx.x] = second[threadIdx.x] = threadIdx.x;
  __syncthreads();
  *out = first[index] + second[31 - threadIdx.x];
}

KERNEL readFreshShared(int* out) {
  extern __shared__ int fresh[];
  out[threadIdx.x] = fresh[threadIdx.x];
}

KERNEL checks(int value) { assert(value < 10); }

KERNEL traps() { __trap(); }

KERNEL missingBarrier(int* data) {
  __shared__ int staged[256];
  staged[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = staged[threadIdx.x ^ 128];
}

KERNEL missingWarpSync(int* data) {
  __shared__ volatile int staged[256];
  staged[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = staged[threadIdx.x ^ 1];
}

KERNEL lostUpdates(int* counter) { ++*counter; }

KERNEL arrivalOrder(int* order, int* counter) { order[atomicAdd(counter, 1)] = blockIdx.x; }

KERNEL notInMask(int* out) { *out = __shfl_sync(0xffff, *out, 0); }

KERNEL absentLanes(int* out) {
  if (threadIdx.x < 16) *out = __ballot_sync(~0u, 1);
  __syncthreads();
}

KERNEL divergentBarrier() {
  if (threadIdx.x & 1)
    asm volatile("bar.sync 0; // odd lanes");
  else
    asm volatile("bar.sync 0; // even lanes");
}

KERNEL waitsForever(volatile int* flag) {
  while (*flag) {
  }
}

KERNEL __launch_bounds__(64) bounded() {}
