// cvt, and encoding of the floating-point formats.
#include "floats.h"

namespace cudasim {
namespace {

struct Format {
  int exponentBits, fractionBits;
  int bias() const { return (1 << (exponentBits - 1)) - 1; }
  u64 infinity() const { return ((u64(1) << exponentBits) - 1) << fractionBits; }
  u64 sign() const { return u64(1) << (exponentBits + fractionBits); }
};

Format formatOf(Type type) {
  switch (type) {
    case kF16:
      return {5, 10};
    case kBF16:
      return {8, 7};
    case kTF32:
      return {8, 10};
    case kF32:
      return {8, 23};
    default:
      return {11, 52};
  }
}

long double roundToInteger(long double x, Rounding rounding) {
  switch (rounding) {
    case kToZero:
      return truncl(x);
    case kDown:
      return floorl(x);
    case kUp:
      return ceill(x);
    case kNearestAway:
      return roundl(x);
    default:
      return rintl(x);
  }
}

u64 extend(u64 bits, Type type) {
  int unused = 64 - 8 * sizeOf(type);
  return isSigned(type) ? u64(s64(bits << unused) >> unused) : bits << unused >> unused;
}

u64 clampToInteger(long double x, Type type) {
  int bits = 8 * sizeOf(type) - isSigned(type);
  long double high = ~u64(0) >> (64 - bits), low = isSigned(type) ? -high - 1 : 0;
  x = std::clamp(x, low, high);
  return x < 0 ? u64(s64(x)) : u64(x);
}

// A long double holds every source value exactly, so each conversion rounds only once.
u64 convert(const Inst& i, u64 bits) {
  Type from = Type(i.from), to = elementType(Type(i.to));
  long double x;
  if (!isInteger(from))
    x = decodeFloatBits(bits, from, i.flags & kFlush && from == kF32);
  else if (isSigned(from))
    x = s64(extend(bits, from));
  else
    x = extend(bits, from);
  if (i.flags & kToInteger) x = roundToInteger(x, Rounding(i.mode));
  if (!isInteger(to))
    return encodeFloatBits(x, to, Rounding(i.mode), to == kF32 ? i.flags : i.flags & ~kFlush);
  if (x != x)
    return from == kF64 || sizeOf(to) == 8 ? extend(u64(1) << (8 * sizeOf(to) - 1), to) : 0;
  return clampToInteger(x, to);
}

template <class From>
Handler fromInteger(const Statement& s, Type to) {
  switch (to) {
    case kU8:
      return RESULT(u8(ARG(From, 1)));
    case kS8:
      return RESULT(s8(ARG(From, 1)));
    case kU16:
      return RESULT(u16(ARG(From, 1)));
    case kS16:
      return RESULT(s16(ARG(From, 1)));
    case kU32:
      return RESULT(u32(ARG(From, 1)));
    case kS32:
      return RESULT(s32(ARG(From, 1)));
    case kU64:
    case kS64:
      return RESULT(ARG(From, 1));
    case kF32:
      return s.inst.mode == kNearest ? RESULT(toBits(float(ARG(From, 1)))) : nullptr;
    case kF64:
      return s.inst.mode == kNearest ? RESULT(toBits(double(ARG(From, 1)))) : nullptr;
    default:
      return nullptr;
  }
}

Handler commonConversion(const Statement& s, Type from, Type to) {
  switch (from) {
    case kU8:
      return fromInteger<u8>(s, to);
    case kS8:
      return fromInteger<s8>(s, to);
    case kU16:
      return fromInteger<u16>(s, to);
    case kS16:
      return fromInteger<s16>(s, to);
    case kU32:
      return fromInteger<u32>(s, to);
    case kS32:
      return fromInteger<s32>(s, to);
    case kU64:
      return fromInteger<u64>(s, to);
    case kS64:
      return fromInteger<s64>(s, to);
    case kF32:
      return to == kF64 ? RESULT(toBits(double(ARG(float, 1)))) : nullptr;
    default:
      return nullptr;
  }
}

}  // namespace

double decodeFloatBits(u64 bits, Type type, bool flush) {
  if (type == kF64) return fromBits<double>(bits);
  if (type != kF16) {
    float x = fromBits<float>(type == kBF16 ? bits << 16 : bits);
    return flush ? flushed(x) : x;
  }
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                     : exponent     ? double(u64(fraction + 1024) << exponent) * 0x1p-25
                     : flush        ? 0
                                    : fraction * 0x1p-24;
  return bits & 0x8000 ? -magnitude : magnitude;
}

u64 encodeFloatBits(long double x, Type type, Rounding rounding, u8 flags) {
  Format f = formatOf(type);
  int padding = type == kTF32 ? 13 : 0;
  if (flags & kSaturate) x = x > 0 ? std::min(x, 1.0L) : 0;
  if (flags & kRelu && x <= 0) x = 0;
  if (x != x) return type == kF64 ? toBits(double(x)) : (f.sign() - 1) << padding;
  if (type == kF32 && rounding == kNearest && !flags) return toBits(float(x));

  bool negative = std::signbit(x);
  u64 bits = x == 0 ? 0 : f.infinity();
  if (x != 0 && !std::isinf(x)) {
    int exponent = std::max(ilogbl(x), 1 - f.bias());
    bool overflow = exponent > f.bias();
    if (!overflow) {
      u64 significand = fabsl(roundToInteger(ldexpl(x, f.fractionBits - exponent), rounding));
      bits = (u64(exponent + f.bias() - 1) << f.fractionBits) +
             significand;  // the leading one carries into the exponent
    }
    if (overflow && (rounding == kToZero || rounding == (negative ? kUp : kDown))) bits--;
  }
  if (flags & kFinite && bits == f.infinity()) bits--;
  if (flags & kFlush && !(bits & f.infinity())) bits = 0;
  return (bits | (negative ? f.sign() : 0)) << padding;
}

Handler decodeConvert(Statement& s) {
  if (s.op != "cvt" || s.types.size() != 2) return nullptr;
  Inst& inst = s.inst;
  Type to = s.types[0], from = s.types[1];
  if (from == kPred || from > kF64 || to == kPred || to == kB128) return nullptr;
  inst.to = to, inst.from = from;
  if (int mode = s.takeOneOf({"rni", "rzi", "rmi", "rpi"}); mode >= 0)
    inst.mode = mode, inst.flags |= kToInteger;
  if (int mode = s.takeOneOf({"rn", "rz", "rm", "rp", "rna"}); mode >= 0) inst.mode = mode;
  if (s.take("ftz")) inst.flags |= kFlush;
  if (s.take("sat")) inst.flags |= kSaturate;
  if (s.take("relu")) inst.flags |= kRelu;
  if (s.take("satfinite")) inst.flags |= kFinite;
  if (to != elementType(to)) return RESULT(convert(i, RAW(1)) << 16 | convert(i, RAW(2)));
  if (Handler fast = inst.flags ? nullptr : commonConversion(s, from, to)) return fast;
  return RESULT(convert(i, RAW(1)));
}

}  // namespace cudasim
