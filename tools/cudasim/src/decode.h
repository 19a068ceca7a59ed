// The interface between the PTX parser and the instruction decoders.
#pragma once
#include <initializer_list>
#include <string_view>

#include "ptx.h"

namespace cudasim {

enum Type : u8 {
  kNoType,
  kPred,
  kU8,
  kU16,
  kU32,
  kU64,
  kS8,
  kS16,
  kS32,
  kS64,
  kF16,
  kBF16,
  kF32,
  kF64,
  kF16x2,
  kBF16x2,
  kTF32,
  kB128
};

Type parseType(std::string_view name);  // .bN counts as .uN
u32 sizeOf(Type type);
inline bool isInteger(Type t) { return t >= kU8 && t <= kS64; }
inline bool isSigned(Type t) { return t >= kS8 && t <= kS64; }

struct Value {
  enum Kind : u8 { Register, Integer, Float32, Float64, Symbol } kind = Integer;
  u32 reg = kRegZero;
  u64 imm = 0;
  Space space = Space::Generic;  // of a symbol
  bool predicate = false;        // of a register
};

struct Operand {
  enum Form : u8 { Scalar, Address, List } form = Scalar;  // List is {a, b} or a|b
  std::vector<Value> values;
};

// One instruction being decoded. Decoders take the modifiers they honour; any left over is an
// error.
struct Statement {
  std::string_view op;
  std::vector<std::string_view> modifiers;
  std::vector<Type> types;
  std::vector<Operand> operands;
  Inst inst;
  bool polls = false;
  bool hasDestination = true;

  bool take(std::string_view modifier);
  int takeOneOf(std::initializer_list<std::string_view> choices);  // the index, or -1
  Type type() const { return types.empty() ? kNoType : types[0]; }
  void addSecondDestination();  // turns "d" into "d|_"
};

// Each returns null if the instruction is not one of its own.
Handler decodeInteger(Statement&);
Handler decodeFloat(Statement&);
Handler decodeConvert(Statement&);
Handler decodeMemory(Statement&);
Handler decodeSync(Statement&);
Handler decodeControl(Statement&);

// Instructions whose operands the parser lays out itself.
const Inst* opBranch(const Inst&, u64*, Thread&);  // imm[0]: distance
const Inst* opBranchTable(const Inst&, u64*,
                          Thread&);  // operand 0: index; imm[1]: number of opBranch that follow
const Inst* opCall(const Inst&, u64*, Thread&);  // operand 0: function pointer; imm[1]: CallSite
const Inst* opReturn(const Inst&, u64*, Thread&);
Handler specialRegister(const std::string& name);
Handler builtinFunction(const std::string& name);  // takes the operands of opCall

template <class T>
inline T fromBits(u64 bits) {
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
inline u64 toBits(T value) {
  u64 bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

// Shorthand for handlers. HANDLER makes one from statements; RESULT from the value of operand 0.
#define HANDLER(...)                                                                       \
  +[](const Inst& i, [[maybe_unused]] u64* r, [[maybe_unused]] Thread& t) -> const Inst* { \
    __VA_ARGS__;                                                                           \
    return &i + 1;                                                                         \
  }
#define RESULT(...) HANDLER(r[i.reg[0]] = u64(__VA_ARGS__))
#define RAW(n) (r[i.reg[n]] + i.imm[n])
#define ARG(T, n) fromBits<T>(RAW(n))
#define PRED(n) bool(RAW(n) & 1)

// The tail of setp and set: "mode" is the set of outcomes that count as true.
enum Outcome : u8 { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };
enum Combine : u8 { kCombineNone, kCombineAnd, kCombineOr, kCombineXor, kCombineMask = 3 };
bool takeComparison(Statement&);  // fills inst.mode, and inst.flags with the Combine

template <class T>
inline bool compare(const Inst& i, T a, T b) {
  return i.mode & (a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered);
}

inline bool combine(const Inst& i, bool a, bool b) {
  int how = i.flags & kCombineMask;
  return how == kCombineNone  ? a
         : how == kCombineAnd ? a && b
         : how == kCombineOr  ? a || b
                              : a != b;
}

inline void setPredicates(const Inst& i, u64* r, bool p, bool q) {
  bool other = PRED(4);
  r[i.reg[0]] = combine(i, p, other);
  r[i.reg[1]] = combine(i, q, other);
}

}  // namespace cudasim
