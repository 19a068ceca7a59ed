// Floating-point arithmetic. The approximate instructions are computed to full precision.
#include <cfenv>

#include "floats.h"

namespace cudasim {
namespace {

enum FloatOp : u8 {
  kAdd,
  kSub,
  kMul,
  kFma,
  kDiv,
  kRcp,
  kSqrt,
  kRsqrt,
  kSin,
  kCos,
  kLg2,
  kEx2,
  kTanh,
  kMin,
  kMax,
  kAbs,
  kNeg,
  kCopysign
};
constexpr std::string_view kNames[] = {"add",  "sub",   "mul", "fma", "div", "rcp",
                                       "sqrt", "rsqrt", "sin", "cos", "lg2", "ex2",
                                       "tanh", "min",   "max", "abs", "neg", "copysign"};

template <class T>
T minMax(const Inst& i, T a, T b, bool wantMax) {
  if (a != a || b != b) return i.flags & kKeepNan ? a + b : a != a ? b : a;
  bool aIsLess = a < b || (a == b && std::signbit(a));
  return aIsLess == wantMax ? b : a;
}

// Not inlined, so that the arithmetic stays between the changes of rounding mode.
template <class T>
__attribute__((noinline)) void evaluate(const Inst& i, T a, T b, T c, volatile T& out) {
  switch (FloatOp(i.to)) {
    case kAdd:
      out = a + b;
      break;
    case kSub:
      out = a - b;
      break;
    case kMul:
      out = a * b;
      break;
    case kFma:
      out = std::fma(a, b, c);
      break;
    case kDiv:
      out = a / b;
      break;
    case kRcp:
      out = 1 / a;
      break;
    case kSqrt:
      out = std::sqrt(a);
      break;
    case kRsqrt:
      out = 1 / std::sqrt(double(a));
      break;
    case kSin:
      out = std::sin(a);
      break;
    case kCos:
      out = std::cos(a);
      break;
    case kLg2:
      out = std::log2(a);
      break;
    case kEx2:
      out = std::exp2(a);
      break;
    case kTanh:
      out = std::tanh(a);
      break;
    case kMin:
      out = minMax(i, a, b, false);
      break;
    case kMax:
      out = minMax(i, a, b, true);
      break;
    case kAbs:
      out = std::fabs(a);
      break;
    case kNeg:
      out = -a;
      break;
    case kCopysign:
      out = std::copysign(b, a);
      break;
  }
}

u64 resultBits(float x) { return x != x ? 0x7fffffff : toBits(x); }
u64 resultBits(double x) { return toBits(x); }

template <class T>
u64 general(const Inst& i, T a, T b, T c) {
  static const int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  if (i.flags & kFlush) a = flushed(a), b = flushed(b), c = flushed(c);
  volatile T out = 0;
  if (i.mode) fesetround(kModes[i.mode]);
  evaluate(i, a, b, c, out);
  if (i.mode) fesetround(FE_TONEAREST);
  T x = out;
  if (i.flags & kFlush) x = flushed(x);
  if (i.flags & kSaturate) x = x > 0 ? std::min(x, T(1)) : 0;
  return resultBits(x);
}

// Element n of an operand of the instruction's type.
double element(const Inst& i, u64 bits, int n = 0) {
  return decodeFloatBits(bits >> 16 * n, elementType(Type(i.from)), i.flags & kFlush);
}
int elements(const Inst& i) { return i.from == kF16x2 || i.from == kBF16x2 ? 2 : 1; }

u64 halfArithmetic(const Inst& i, u64 a, u64 b, u64 c) {
  u64 result = 0;
  for (int n = 0; n < elements(i); n++) {
    volatile double out = 0;
    evaluate(i, element(i, a, n), element(i, b, n), element(i, c, n), out);
    result |= encodeFloatBits(out, elementType(Type(i.from)), kNearest, i.flags) << 16 * n;
  }
  return result;
}

#define A ARG(T, 1)
#define B ARG(T, 2)

template <class T>
Handler arithmetic(const Inst& inst) {
  if (!inst.flags && !inst.mode) {
    switch (inst.to) {
      case kAdd:
        return RESULT(resultBits(A + B));
      case kSub:
        return RESULT(resultBits(A - B));
      case kMul:
        return RESULT(resultBits(A * B));
      case kDiv:
        return RESULT(resultBits(A / B));
      case kFma:
        return RESULT(resultBits(std::fma(A, B, ARG(T, 3))));
      case kCopysign:
        return RESULT(toBits(std::copysign(B, A)));
    }
  }
  return RESULT(general(i, A, B, ARG(T, 3)));
}

template <class T>
Handler classify(Statement& s) {
  switch (s.takeOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"})) {
    case 0:
      return RESULT(std::isfinite(A));
    case 1:
      return RESULT(bool(std::isinf(A)));
    case 2:
      return RESULT(!std::isnan(A));
    case 3:
      return RESULT(std::isnan(A));
    case 4:
      return RESULT(std::isnormal(A) || A == 0);
    case 5:
      return RESULT(std::fpclassify(A) == FP_SUBNORMAL);
  }
  return nullptr;
}

bool compareElements(const Inst& i, u64 a, u64 b, int n) {
  return compare(i, element(i, a, n), element(i, b, n));
}

const Inst* opSetp(const Inst& i, u64* r, Thread&) {
  bool p = compareElements(i, RAW(2), RAW(3), 0);
  setPredicates(i, r, p, elements(i) == 2 ? compareElements(i, RAW(2), RAW(3), 1) : !p);
  return &i + 1;
}

const Inst* opSet(const Inst& i, u64* r, Thread&) {
  Type to = Type(i.to);
  u64 yes = !isInteger(to)     ? encodeFloatBits(1, elementType(to), kNearest)
            : elements(i) == 2 ? 0xffff
                               : 0xffffffff;
  u64 result = 0;
  for (int n = 0; n < elements(i); n++)
    if (combine(i, compareElements(i, RAW(1), RAW(2), n), PRED(3))) result |= yes << 16 * n;
  r[i.reg[0]] = result;
  return &i + 1;
}

}  // namespace

Handler decodeFloat(Statement& s) {
  Type type = s.types.empty() ? kNoType : s.types.back();
  if (type < kF16 || type > kBF16x2) return nullptr;
  Inst& inst = s.inst;
  inst.from = type;
  if (s.take("ftz")) inst.flags |= kFlush;
  if (s.op == "testp") return type == kF32 ? classify<float>(s) : classify<double>(s);
  if (s.op == "slct") return RESULT(element(i, RAW(3)) >= 0 ? RAW(1) : RAW(2));
  if (s.op == "setp" || s.op == "set") {
    if (!takeComparison(s)) return nullptr;
    inst.to = s.type();
    if (s.op == "set") return opSet;
    if (type == kF32 && !inst.flags && !s.operands.empty() && s.operands[0].values.size() == 1)
      return RESULT(compare(i, ARG(float, 1), ARG(float, 2)));
    s.addSecondDestination();
    return opSetp;
  }

  auto name = std::find(std::begin(kNames), std::end(kNames), s.op == "mad" ? "fma" : s.op);
  if (name == std::end(kNames) || s.types.size() != 1) return nullptr;
  inst.to = name - kNames;
  if ((inst.to == kMin || inst.to == kMax) && s.operands.size() != 3) return nullptr;
  inst.mode = std::max(0, s.takeOneOf({"rn", "rz", "rm", "rp"}));
  s.takeOneOf({"approx", "full"});
  if (s.take("sat")) inst.flags |= kSaturate;
  if (s.take("NaN")) inst.flags |= kKeepNan;
  if (type == kF32) return arithmetic<float>(inst);
  if (type == kF64) return arithmetic<double>(inst);
  if (s.take("relu")) inst.flags |= kRelu;
  return RESULT(halfArithmetic(i, RAW(1), RAW(2), RAW(3)));
}

}  // namespace cudasim
