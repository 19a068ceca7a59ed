// Floating-point formats and rounding shared by arithmetic, conversions and atomics.
#pragma once
#include <cmath>

#include "decode.h"

namespace cudasim {

enum Rounding : u8 { kNearest, kToZero, kDown, kUp, kNearestAway };
enum FloatFlag : u8 {
  kFlush = 4,
  kSaturate = 8,
  kRelu = 16,
  kKeepNan = 32,
  kToInteger = 64,
  kFinite = 128
};  // above Combine

inline Type elementType(Type t) { return t == kF16x2 ? kF16 : t == kBF16x2 ? kBF16 : t; }

// Replaces a subnormal by a zero of the same sign.
template <class T>
inline T flushed(T x) {
  return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(T(0), x) : x;
}

double decodeFloatBits(u64 bits, Type type, bool flush = false);
u64 encodeFloatBits(long double value, Type type, Rounding rounding, u8 flags = 0);

}  // namespace cudasim
