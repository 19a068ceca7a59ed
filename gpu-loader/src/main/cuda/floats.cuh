// Converts between floating-point types, to the same bits as FloatCast.java: through float32, to
// the nearest even, and with every NaN as the target's quiet NaN.
#pragma once
#include "common.cuh"

// Mirrored by GatherKernel.java.
enum FloatType : i64 { kFloat16, kBfloat16, kFloat32, kFloat64 };

struct Float16 {
  unsigned short bits;

  __device__ static Float16 of(float value) {
    Float16 result;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result.bits) : "f"(value));
    return isnan(value) ? Float16{0x7E00} : result;
  }

  __device__ float value() const {
    float result;
    asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(bits));
    return result;
  }
};

struct Bfloat16 {
  unsigned short bits;

  // By hand, since the instruction needs compute capability 8.0.
  __device__ static Bfloat16 of(float value) {
    const u32 wide = __float_as_uint(value), odd = (wide >> 16) & 1;
    return {static_cast<unsigned short>(isnan(value) ? 0x7FC0 : (wide + 0x7FFF + odd) >> 16)};
  }

  __device__ float value() const { return __uint_as_float(u32{bits} << 16); }
};

struct Float32 {
  u32 bits;

  __device__ static Float32 of(float value) {
    return {isnan(value) ? 0x7FC00000 : __float_as_uint(value)};
  }

  __device__ float value() const { return __uint_as_float(bits); }
};

struct Float64 {
  u64 bits;

  __device__ float value() const { return __double2float_rn(__longlong_as_double(bits)); }
};

// Elements that are moved with one load or store, or two if they exceed 16 bytes.
template <class Element, int kCount>
struct alignas(sizeof(Element) * kCount < 16 ? sizeof(Element) * kCount : 16) Packed {
  Element elements[kCount];
};
