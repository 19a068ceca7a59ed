// Integer, bit, predicate and move instructions.
#include <functional>
#include <limits>
#include <type_traits>

#include "decode.h"

namespace cudasim {
namespace {

using u128 = unsigned __int128;

template <class T>
using Wide =
    std::conditional_t<sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, __int128, u128>,
                       std::conditional_t<std::is_signed_v<T>, s64, u64>>;
template <class T>
constexpr u32 kBits = 8 * sizeof(T);

u64 lowMask(u32 bits) { return bits >= 64 ? ~u64(0) : (u64(1) << bits) - 1; }
s32 saturate32(s64 value) { return std::clamp<s64>(value, INT32_MIN, INT32_MAX); }

template <class T>
T mulHigh(T a, T b) {
  return T(Wide<T>(a) * b >> kBits<T>);
}

template <class T>
s64 mul24(T a, T b) {
  return s64(T(u32(a) << 8) >> 8) * (T(u32(b) << 8) >> 8);
}

// Division by zero gives an unspecified value on the device and must not trap here.
template <class T>
T divide(T a, T b) {
  return b == 0 ? T(-1) : std::is_signed_v<T> && b == T(-1) ? T(-u64(a)) : a / b;
}

template <class T>
T modulo(T a, T b) {
  return b == 0 ? T(-1) : std::is_signed_v<T> && b == T(-1) ? 0 : a % b;
}

template <class T>
T shiftRight(T a, u32 n) {
  return n < kBits<T> ? a >> n : std::is_signed_v<T> ? a >> (kBits<T> - 1) : 0;
}

template <class T>
u64 extractBits(T a, u32 position, u32 length) {
  if (!length) return 0;
  u64 field = u64(shiftRight(a, position)) & lowMask(length);
  bool negative = std::is_signed_v<T> && shiftRight(a, position + length - 1) & 1;
  return negative ? field | ~lowMask(length) : field;
}

u64 insertBits(u64 field, u64 into, u32 position, u32 length) {
  if (position >= 64) return into;
  u64 mask = lowMask(length) << position;
  return (into & ~mask) | (field << position & mask);
}

template <class T>
u32 findTopBit(T a, bool asShift) {
  u64 bits = std::is_signed_v<T> && s64(a) < 0 ? ~u64(a) : u64(a);
  if (!bits) return ~0u;
  u32 position = 63 - __builtin_clzll(bits);
  return asShift ? kBits<T> - 1 - position : position;
}

u64 reverseBits(u64 a, u32 bits) {
  u64 result = 0;
  for (u32 n = 0; n < bits; n++) result = result << 1 | (a >> n & 1);
  return result;
}

u32 findNthSet(u32 mask, u32 base, s32 offset) {
  if (offset == 0) return base < 32 && mask >> base & 1 ? base : ~0u;
  s64 remaining = std::abs(s64(offset));
  for (u32 at = base; at < 32; at += offset > 0 ? 1 : -1)
    if (mask >> at & 1 && --remaining == 0) return at;
  return ~0u;
}

u32 permute(u32 a, u32 b, u32 selector, int mode) {
  static const u16 kModes[6][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  if (mode) selector = kModes[mode - 1][selector & 3];
  u64 source = u64(b) << 32 | a;
  u32 result = 0;
  for (int n = 0; n < 4; n++, selector >>= 4) {
    u8 byte = source >> 8 * (selector & 7);
    result |= u32(selector & 8 ? u8(s8(byte) >> 7) : byte) << 8 * n;
  }
  return result;
}

u64 lookupLogic(u64 a, u64 b, u64 c, u32 table) {
  u64 result = 0;
  for (int n = 0; n < 8; n++)
    if (table >> n & 1) result |= (n & 4 ? a : ~a) & (n & 2 ? b : ~b) & (n & 1 ? c : ~c);
  return result;
}

u32 bitCount(const Inst& i, u32 n) { return i.mode ? std::min(n, 32u) : n & 31; }  // mode: .clamp

u32 dotProduct(const Inst& i, u32 a, u32 b, u32 sum, int count) {
  int width = 32 / count;
  for (int n = 0; n < count; n++) {
    u32 x = isSigned(Type(i.from)) ? extractBits<s32>(a, n * width, width)
                                   : extractBits<u32>(a, n * width, width);
    u32 y = isSigned(Type(i.to)) ? extractBits<s32>(b, n * 8, 8) : extractBits<u32>(b, n * 8, 8);
    sum += x * y;
  }
  return sum;
}

enum : u8 { kCarryIn = 1, kCarryOut = 2, kSubtract = 4 };

template <class T>
u64 addWithCarry(const Inst& i, u64* r, u64 a, u64 b) {
  u128 x = a & lowMask(kBits<T>),
       y = u128(b & lowMask(kBits<T>)) + (i.flags & kCarryIn ? r[kRegCarry] & 1 : 0);
  u128 sum = i.flags & kSubtract ? x - y : x + y;
  if (i.flags & kCarryOut) r[kRegCarry] = sum >> kBits<T> & 1;
  return sum;
}

#define A ARG(T, 1)
#define B ARG(T, 2)

template <class T>
Handler decodeCarry(Statement& s, std::string_view op) {
  if (op == "sub") s.inst.flags |= kSubtract;
  if (op == "add" || op == "sub") return RESULT(addWithCarry<T>(i, r, RAW(1), RAW(2)));
  if (op != "mad") return nullptr;
  if (s.take("hi")) return RESULT(addWithCarry<T>(i, r, mulHigh(A, B), RAW(3)));
  return s.take("lo") ? RESULT(addWithCarry<T>(i, r, RAW(1) * RAW(2), RAW(3))) : nullptr;
}

template <class T>
Handler decodeSetp(Statement& s) {
  if (!takeComparison(s)) return nullptr;
  if (s.operands.size() != 3 || s.operands[0].values.size() != 1) {
    s.addSecondDestination();
    return HANDLER(bool p = compare(i, ARG(T, 2), ARG(T, 3)); setPredicates(i, r, p, !p));
  }
  switch (s.inst.mode & ~kUnordered) {
    case kEqual:
      return RESULT(A == B);
    case kLess | kGreater:
      return RESULT(A != B);
    case kLess:
      return RESULT(A < B);
    case kLess | kEqual:
      return RESULT(A <= B);
    case kGreater:
      return RESULT(A > B);
    case kGreater | kEqual:
      return RESULT(A >= B);
  }
  return nullptr;
}

template <class T>
Handler decodeTyped(Statement& s) {
  using U = std::make_unsigned_t<T>;
  std::string_view op = s.op;
  if (op == "addc" || op == "subc" || op == "madc") s.inst.flags |= kCarryIn;
  if (s.take("cc")) s.inst.flags |= kCarryOut;
  if (s.inst.flags) return decodeCarry<T>(s, op.substr(0, 3));

  if (op == "add") return s.take("sat") ? RESULT(saturate32(s64(A) + B)) : RESULT(RAW(1) + RAW(2));
  if (op == "sub") return s.take("sat") ? RESULT(saturate32(s64(A) - B)) : RESULT(RAW(1) - RAW(2));
  if (op == "mul" || op == "mad") {  // for mul the absent addend reads as zero
    if (s.take("lo")) return RESULT(RAW(1) * RAW(2) + RAW(3));
    if (s.take("wide")) return RESULT(u64(A) * u64(B) + RAW(3));
    if (!s.take("hi")) return nullptr;
    return s.take("sat") ? RESULT(saturate32(s64(mulHigh(A, B)) + ARG(T, 3)))
                         : RESULT(u64(mulHigh(A, B)) + RAW(3));
  }
  if (op == "mul24" || op == "mad24") {
    if (s.take("hi")) return RESULT((mul24(A, B) >> 16) + RAW(3));
    return s.take("lo") ? RESULT(mul24(A, B) + RAW(3)) : nullptr;
  }
  if (op == "sad") return RESULT(RAW(3) + (A < B ? RAW(2) - RAW(1) : RAW(1) - RAW(2)));
  if (op == "div") return RESULT(divide(A, B));
  if (op == "rem") return RESULT(modulo(A, B));
  if (op == "abs") return RESULT(A < T(1) ? -RAW(1) : RAW(1));
  if (op == "neg") return RESULT(-RAW(1));
  if (op == "min")
    return s.take("relu") ? RESULT(std::max(std::min(A, B), T(0))) : RESULT(std::min(A, B));
  if (op == "max")
    return s.take("relu") ? RESULT(std::max(std::max(A, B), T(0))) : RESULT(std::max(A, B));
  if (op == "cnot") return RESULT(A == 0);
  if (op == "shl") return RESULT(ARG(u32, 2) < kBits<T> ? RAW(1) << ARG(u32, 2) : 0);
  if (op == "shr") return RESULT(shiftRight(A, ARG(u32, 2)));
  if (op == "popc") return RESULT(__builtin_popcountll(U(A)));
  if (op == "clz") return RESULT(A ? findTopBit(U(A), true) : kBits<T>);
  if (op == "brev") return RESULT(reverseBits(RAW(1), kBits<T>));
  if (op == "bfind")
    return s.take("shiftamt") ? RESULT(findTopBit(A, true)) : RESULT(findTopBit(A, false));
  if (op == "bfe") return RESULT(extractBits(A, ARG(u8, 2), ARG(u8, 3)));
  if (op == "bfi") return RESULT(insertBits(RAW(1), RAW(2), ARG(u8, 3), ARG(u8, 4)));
  if (op == "szext") {
    s.inst.mode = s.takeOneOf({"wrap", "clamp"});
    return RESULT(extractBits(A, 0, bitCount(i, RAW(2))));
  }
  if (op == "setp") return decodeSetp<T>(s);
  if (op == "set" && takeComparison(s)) {
    if (s.type() == kF32) return RESULT(combine(i, compare(i, A, B), PRED(3)) ? toBits(1.0f) : 0);
    if (isInteger(s.type())) return RESULT(-u64(combine(i, compare(i, A, B), PRED(3))));
  }
  return nullptr;
}

// add, min and max on pairs of 16-bit integers.
template <class T>
Handler decodePair(Statement& s) {
#define EACH(op) \
  RESULT(u16(op(T(RAW(1)), T(RAW(2)))) | u32(op(T(RAW(1) >> 16), T(RAW(2) >> 16))) << 16)
  return s.op == "add"   ? EACH(std::plus<T>())
         : s.op == "min" ? EACH(std::min)
         : s.op == "max" ? EACH(std::max)
                         : nullptr;
#undef EACH
}

// mov between one register and a list of narrower ones; "from" is their width and "to" their
// number.
Handler decodeMove(Statement& s) {
  if (s.operands.size() != 2) return nullptr;
  size_t outputs = s.operands[0].values.size(), inputs = s.operands[1].values.size();
  if (outputs == 1 && inputs == 1) return RESULT(RAW(1));
  s.takeOneOf({"v2", "v4"});
  if (outputs == 2 && inputs == 2)
    return HANDLER(u64 a = RAW(2), b = RAW(3); r[i.reg[0]] = a; r[i.reg[1]] = b);
  s.inst.to = std::max(outputs, inputs);
  s.inst.from = 8 * sizeOf(s.type()) / s.inst.to;
  if (s.type() == kB128) return nullptr;
  if (inputs == 1)
    return HANDLER(u64 all = RAW(i.to);
                   for (int n = 0; n < i.to; n++) r[i.reg[n]] = all >> n * i.from);
  if (outputs != 1) return nullptr;
  return HANDLER(u64 all = 0;
                 for (int n = 0; n < i.to; n++) all |= (RAW(n + 1) & lowMask(i.from)) << n * i.from;
                 r[i.reg[0]] = all);
}

}  // namespace

Handler decodeInteger(Statement& s) {
  std::string_view op = s.op;
  if (s.take("u16x2")) return decodePair<u16>(s);
  if (s.take("s16x2")) return decodePair<s16>(s);
  if (s.types.empty()) return nullptr;
  if (op == "mov") return decodeMove(s);
  if (op == "selp") return RESULT(PRED(3) ? RAW(1) : RAW(2));
  if (op == "slct" && s.types.back() == kS32) return RESULT(ARG(s32, 3) >= 0 ? RAW(1) : RAW(2));
  if (op == "and") return RESULT(RAW(1) & RAW(2));
  if (op == "or") return RESULT(RAW(1) | RAW(2));
  if (op == "xor") return RESULT(RAW(1) ^ RAW(2));
  if (op == "not") return RESULT(~RAW(1));
  if (op == "lop3") return RESULT(lookupLogic(RAW(1), RAW(2), RAW(3), RAW(4)));
  if (op == "fns") return RESULT(findNthSet(RAW(1), RAW(2), RAW(3)));
  if (op == "prmt") {
    s.inst.mode = s.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}) + 1;
    return RESULT(permute(RAW(1), RAW(2), RAW(3), i.mode));
  }
  if (op == "shf" || op == "bmsk") {
    s.inst.mode = s.takeOneOf({"wrap", "clamp"});
    if (op == "bmsk") return RESULT(lowMask(bitCount(i, RAW(2))) << bitCount(i, RAW(1)));
    if (s.take("l")) return RESULT((RAW(2) << 32 | ARG(u32, 1)) << bitCount(i, RAW(3)) >> 32);
    return s.take("r") ? RESULT((RAW(2) << 32 | ARG(u32, 1)) >> bitCount(i, RAW(3))) : nullptr;
  }
  if (op == "dp4a" || op == "dp2a") {
    s.inst.from = s.types[0], s.inst.to = s.types.back();
    if (op == "dp4a") return RESULT(dotProduct(i, RAW(1), RAW(2), RAW(3), 4));
    s.inst.mode = s.takeOneOf({"lo", "hi"}) == 1 ? 16 : 0;
    return RESULT(dotProduct(i, RAW(1), ARG(u32, 2) >> i.mode, RAW(3), 2));
  }
  switch (s.types.back()) {
    case kU16:
      return decodeTyped<u16>(s);
    case kU32:
      return decodeTyped<u32>(s);
    case kU64:
      return decodeTyped<u64>(s);
    case kS16:
      return decodeTyped<s16>(s);
    case kS32:
      return decodeTyped<s32>(s);
    case kS64:
      return decodeTyped<s64>(s);
    default:
      return nullptr;
  }
}

}  // namespace cudasim
