#include "decode.h"

namespace cudasim {

Type parseType(std::string_view name) {
  static const std::pair<std::string_view, Type> kNames[] = {
      {"pred", kPred}, {"b8", kU8},   {"b16", kU16},   {"b32", kU32},     {"b64", kU64},
      {"u8", kU8},     {"u16", kU16}, {"u32", kU32},   {"u64", kU64},     {"s8", kS8},
      {"s16", kS16},   {"s32", kS32}, {"s64", kS64},   {"f16", kF16},     {"bf16", kBF16},
      {"f32", kF32},   {"f64", kF64}, {"tf32", kTF32}, {"f16x2", kF16x2}, {"bf16x2", kBF16x2},
      {"b128", kB128}};
  for (auto& [text, type] : kNames)
    if (text == name) return type;
  return kNoType;
}

u32 sizeOf(Type type) {
  static const u8 kSizes[] = {0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 4, 4, 4, 16};
  return kSizes[type];
}

bool Statement::take(std::string_view modifier) {
  auto it = std::find(modifiers.begin(), modifiers.end(), modifier);
  if (it == modifiers.end()) return false;
  modifiers.erase(it);
  return true;
}

int Statement::takeOneOf(std::initializer_list<std::string_view> choices) {
  for (auto& choice : choices)
    if (take(choice)) return &choice - choices.begin();
  return -1;
}

void Statement::addSecondDestination() {
  if (!operands.empty() && operands[0].values.size() == 1)
    operands[0].values.push_back({Value::Register, kRegSink});
}

bool takeComparison(Statement& s) {
  constexpr u8 L = kLess, E = kEqual, G = kGreater, U = kUnordered;
  static const u8 kOutcomes[] = {E,     L | G,     L,     L | E,     G,         G | E,
                                 L,     L | E,     G,     G | E,     E | U,     L | G | U,
                                 L | U, L | E | U, G | U, G | E | U, L | E | G, U};
  int which = s.takeOneOf({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs", "equ", "neu",
                           "ltu", "leu", "gtu", "geu", "num", "nan"});
  if (which < 0) return false;
  s.inst.mode = kOutcomes[which];
  s.inst.flags |= s.takeOneOf({"and", "or", "xor"}) + 1;
  return true;
}

}  // namespace cudasim
