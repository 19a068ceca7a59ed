// Correct kernels in the style of graph sampling and gathering.
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>

namespace cg = cooperative_groups;
using u32 = unsigned;
using u64 = unsigned long long;

#define KERNEL extern "C" __global__ void
#define GRID_STRIDE(i, n) \
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += gridDim.x * blockDim.x)

constexpr int kThreads = 128, kItems = 4;
constexpr u32 kAll = ~0u;

KERNEL add(const int* a, const int* b, int* sum, int n) { GRID_STRIDE(i, n) sum[i] = a[i] + b[i]; }

KERNEL strided(const int* in, int* out, int stride, int n) {
  GRID_STRIDE(i, n) out[i] = in[i * stride];
}

__device__ uint4 loadHinted(const uint4* p) {
  uint4 v;
  u64 policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
  asm("ld.global.nc.L1::no_allocate.L2::cache_hint.L2::128B.v4.u32 {%0,%1,%2,%3}, [%4], %5;"
      : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
      : "l"(p), "l"(policy));
  return v;
}

// Rows of `width` 16-byte chunks, each loaded in one of four ways.
KERNEL gather(const uint4* __restrict__ table, const int* __restrict__ rows, uint4* out, int width,
              int n) {
  __shared__ uint4 staged[kThreads];
  GRID_STRIDE(i, n * width) {
    const uint4* p = table + size_t(rows[i / width]) * width + i % width;
    uint4 v;
    if (i % 4 == 0) {
      v = __ldg(p);
    } else if (i % 4 == 1) {
      v = loadHinted(p);
    } else if (i % 4 == 2) {
      uint2 low = __ldcs((const uint2*)p), high = __ldcg((const uint2*)p + 1);
      v = {low.x, low.y, high.x, high.y};
    } else {
      __pipeline_memcpy_async(staged + threadIdx.x, p, 16);
      __pipeline_commit();
      __pipeline_wait_prior(0);
      v = staged[threadIdx.x];
    }
    __stcs(out + i, v);
  }
}

__device__ u64 mix(u64 z) {
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

// Floyd's sampling without replacement; the picks live in local memory.
KERNEL sample(const int* degrees, int* out, int fanout, u64 seed, int n) {
  GRID_STRIDE(node, n) {
    int picks[16], degree = degrees[node], count = min(degree, fanout);
    for (int k = 0; k < count; k++) {
      int top = degree - count + k,
          pick = __umul64hi(mix(seed + node * 16 + k) >> 1, 2 * (top + 1));
      for (int j = 0; j < k; j++)
        if (picks[j] == pick) pick = top;
      picks[k] = pick;
    }
    for (int k = 0; k < fanout; k++) out[node * fanout + k] = k < count ? picks[k] : -1;
  }
}

// An open-addressing table that keeps the first position of each key.
KERNEL firstSeen(const int* keys, u64* slots, int* first, int mask, int n) {
  GRID_STRIDE(i, n) {
    u64 key = keys[i];
    for (u32 slot = mix(key) & mask;; slot = (slot + 1) & mask) {
      u64 old = atomicCAS(slots + slot, ~0ull, key);
      if (old != ~0ull && old != key) continue;
      atomicMin(first + slot, i);
      break;
    }
  }
}

KERNEL atomics(const int* in, int* narrow, long long* wide, int n) {
  __shared__ int odd;
  if (threadIdx.x == 0) odd = 0;
  __syncthreads();
  GRID_STRIDE(i, n) {
    int v = in[i];
    atomicAdd(narrow, v), atomicMin(narrow + 1, v), atomicMax(narrow + 2, v),
        atomicOr(narrow + 3, v & 0x5555);
    atomicXor(narrow + 4, v), atomicInc((u32*)narrow + 5, 6), atomicAdd((float*)narrow + 6, 0.5f);
    atomicAdd_block(&odd, v & 1);
    atomicAdd((u64*)wide, u64(v)), atomicMin(wide, 1ll << 62), atomicMin(wide + 1, 3ll * v),
        atomicMax(wide + 2, 3ll * v);
    cuda::atomic_ref<long long, cuda::thread_scope_device>(wide[3]).fetch_or(
        1ll << (i % 50), cuda::memory_order_acq_rel);
    atomicAdd((double*)wide + 4, 0.25);
  }
  __syncthreads();
  if (threadIdx.x % 16) return;
  cuda::atomic_ref<int, cuda::thread_scope_device> lock(narrow[8]);
  while (lock.exchange(1, cuda::memory_order_acquire)) __nanosleep(20);
  narrow[7] += threadIdx.x == 0 ? odd : 1;
  lock.store(0, cuda::memory_order_release);
}

KERNEL warps(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, v = in[i], same;
  out += 14 * i;
  out[0] = __shfl_sync(kAll, v, 5);
  out[1] = __shfl_up_sync(kAll, v, 3);
  out[2] = __shfl_down_sync(kAll, v, 2, 8);
  out[3] = __shfl_xor_sync(kAll, (long long)v << 20, 9) >> 20;
  out[4] = __ballot_sync(kAll, v & 1);
  out[5] = __any_sync(kAll, v % 61 == 0) + 2 * __all_sync(kAll, v % 61 != 1);
  out[6] = __match_any_sync(kAll, u64(v & 3) << 40);
  out[7] = __match_all_sync(kAll, i / 32, &same) + same;
  out[8] = __reduce_add_sync(kAll, v);
  out[9] = __reduce_min_sync(kAll, v);
  out[10] = __syncthreads_count(v & 1);
  u32 half = __ballot_sync(kAll, v < 0);
  if (v < 0)
    out[11] = __reduce_max_sync(half, v);
  else
    out[11] = __reduce_or_sync(~half, u32(v));
  __syncwarp();
  out[12] = __activemask();
  out[13] = __popc(v) + 64 * __clz(v) + 4096 * __ffs(v) + (__brev(v) << 20);
}

// Keeps the positive values, with one atomic for each group of active lanes.
KERNEL compact(const int* in, int* out, int* count, int n) {
  GRID_STRIDE(i, n) {
    if (in[i] <= 0) continue;
    auto active = cg::coalesced_threads();
    int base = active.thread_rank() == 0 ? atomicAdd(count, active.size()) : 0;
    out[active.shfl(base, 0) + active.thread_rank()] = in[i];
  }
}

KERNEL collectives(const int* in, int* scanned, int* warpScanned, int* sorted, int* origins,
                   long long* totals) {
  using Scan = cub::BlockScan<int, kThreads>;
  using Reduce = cub::BlockReduce<long long, kThreads>;
  using Sort = cub::BlockRadixSort<int, kThreads, kItems, int>;
  __shared__ union {
    Scan::TempStorage scan;
    Reduce::TempStorage reduce;
    Sort::TempStorage sort;
    cub::WarpScan<int>::TempStorage warp[kThreads / 32];
  } temp;
  int thread = blockIdx.x * kThreads + threadIdx.x, keys[kItems], sums[kItems], positions[kItems];
  long long total = 0;
  for (int k = 0; k < kItems; k++) total += keys[k] = in[positions[k] = thread * kItems + k];
  Scan(temp.scan).ExclusiveSum(keys, sums);
  __syncthreads();
  total = Reduce(temp.reduce).Sum(total);
  __syncthreads();
  cub::WarpScan<int>(temp.warp[threadIdx.x / 32]).InclusiveSum(keys[0], warpScanned[thread]);
  __syncthreads();
  Sort(temp.sort).Sort(keys, positions);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
  for (int k = 0; k < kItems; k++) {
    int at = thread * kItems + k;
    scanned[at] = sums[k], sorted[at] = keys[k], origins[at] = positions[k];
  }
}

// A single-pass scan. Tiles are numbered by a ticket, or by blockIdx when there is none.
KERNEL lookBack(const int* in, int* out, u64* states, int* ticket, int n) {
  constexpr u64 kPartial = 1ull << 32, kComplete = 2ull << 32;
  using Scan = cub::BlockScan<int, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  using State = cuda::atomic_ref<u64, cuda::thread_scope_device>;
  __shared__ Scan::TempStorage temp;
  __shared__ int tile, before;
  if (threadIdx.x == 0) tile = ticket ? atomicAdd(ticket, 1) : blockIdx.x;
  __syncthreads();
  int i = tile * kThreads + threadIdx.x, sum, total;
  Scan(temp).ExclusiveSum(i < n ? in[i] : 0, sum, total);
  if (threadIdx.x < 32) {
    if (threadIdx.x == 0)
      State(states[tile]).store(kPartial | u32(total), cuda::memory_order_release);
    u32 prefix = 0, complete = 0;
    for (int other = tile - 1 - int(threadIdx.x); !complete; other -= 32) {
      u64 state;
      do state = other < 0 ? kComplete : State(states[other]).load(cuda::memory_order_acquire);
      while (__any_sync(kAll, !state));
      complete = __ballot_sync(kAll, state >= kComplete);
      prefix +=
          __reduce_add_sync(kAll, !complete || threadIdx.x < __ffs(complete) ? u32(state) : 0);
    }
    if (threadIdx.x == 0)
      before = prefix,
      State(states[tile]).store(kComplete | (prefix + total), cuda::memory_order_release);
  }
  __syncthreads();
  if (i < n) out[i] = before + sum;
}

KERNEL reverseAcrossGrid(int* data, int* scratch, int n) {
  GRID_STRIDE(i, n) scratch[i] = data[i];
  cg::this_grid().sync();
  GRID_STRIDE(i, n) data[i] = scratch[n - 1 - i];
}

KERNEL reverseInShared(int* data) {
  extern __shared__ int dynamic[];
  int i = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,
      n = blockDim.x * blockDim.y * blockDim.z;
  data += (blockIdx.y * gridDim.x + blockIdx.x) * n;
  dynamic[i] = data[i];
  __syncthreads();
  data[i] = dynamic[n - 1 - i];
}

KERNEL halves(const float* in, float* out, int n) {
  GRID_STRIDE(i, n) {
    float x = in[i];
    out[4 * i] = __half2float(__float2half(x));
    out[4 * i + 1] = __bfloat162float(__float2bfloat16(x));
    out[4 * i + 2] = __high2float(__hadd2(__floats2half2_rn(1, x), __floats2half2_rn(2, x)));
    out[4 * i + 3] = __low2float(__floats2bfloat162_rn(x, 1));
  }
}

KERNEL mathematics(const float* in, float* out, int n) {
  GRID_STRIDE(i, n) {
    float x = in[i];
    float results[] = {logf(x),
                       __expf(-x / 64),
                       sqrtf(x),
                       powf(x, 0.3f),
                       sinf(x),
                       floorf(x) + int(-x),
                       float(log(double(x))),
                       float(cos(x * 1e9))};
    for (int k = 0; k < 8; k++) out[8 * i + k] = results[k];
  }
}

struct Triple {
  signed char a;
  short b;
  long long c;
};

__constant__ int weights[4] = {3, 5, 7, 11};
__device__ int bias = 100;

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ __noinline__ int cube(int n) { return n * n * n; }
__device__ __noinline__ Triple rotate(Triple t, int* sum) {
  *sum += t.a + t.b;
  return {(signed char)t.b, short(t.c), t.a};
}
__device__ int (*functions[2])(int) = {fibonacci, cube};

KERNEL calls(int* out, Triple seed) {
  int i = threadIdx.x, sum = bias + weights[i % 4];
  seed.c += i;
  Triple t = rotate(seed, &sum);
  out[i] = sum + t.a + t.b * t.c + functions[i % 2](i % 11) +
           int(seed.c * 1000000007 / (i - 100) % 1000);
}
