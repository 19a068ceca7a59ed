// Branches, calls, special registers, and the functions that the driver provides.
#include <cstdio>

#include "decode.h"
#include "machine.h"

namespace cudasim {
namespace {

constexpr size_t kMaxCallDepth = 256;

const CallSite& callSite(const Inst& i) { return *reinterpret_cast<const CallSite*>(i.imm[1]); }

void copyParams(Thread& t, u32 toFrame, const std::vector<Param>& to, u32 fromFrame,
                const std::vector<Param>& from) {
  if (to.size() != from.size())
    fail(ILLEGAL_INSTRUCTION, "the call does not match the function's signature");
  for (size_t n = 0; n < to.size(); n++)
    memcpy(&t.local[toFrame + to[n].offset], &t.local[fromFrame + from[n].offset],
           std::min(to[n].size, from[n].size));
}

const Function& functionAt(const Program& program, u64 address) {
  u64 index = (address - kCodeWindow) / 16;
  if (address % 16 || index >= program.functions.size() || !program.functions[index].defined ||
      program.functions[index].isKernel)
    fail(INVALID_PC, "call through 0x%lx, which is not a device function", address);
  return program.functions[index];
}

u64 argument(const Inst& i, Thread& t, size_t n) {
  auto& arguments = callSite(i).arguments;
  if (n >= arguments.size()) fail(ILLEGAL_INSTRUCTION, "the call has too few arguments");
  u64 value = 0;
  memcpy(&value, &t.local[t.registers[kRegFrame] + arguments[n].offset],
         std::min(arguments[n].size, 8u));
  return value;
}

std::string readString(const Inst& i, Thread& t, u64 address) {
  std::string text;
  while (char c = *readGeneric(i, t, address++, 1)) text += c;
  return text;
}

const Inst* opAssertFail(const Inst& i, u64*, Thread& t) {
  fail(ASSERT, "assertion `%s` failed at %s:%u", readString(i, t, argument(i, t, 0)).c_str(),
       readString(i, t, argument(i, t, 1)).c_str(), u32(argument(i, t, 2)));
}

const Inst* opPrintf(const Inst& i, u64*, Thread& t) {
  std::string pattern = readString(i, t, argument(i, t, 0)), out;
  u64 cursor = argument(i, t, 1);
  auto nextValue = [&](u32 bytes) {
    u64 value = 0;
    cursor = roundUp(cursor, bytes) + bytes;
    memcpy(&value, readGeneric(i, t, cursor - bytes, bytes), bytes);
    return value;
  };
  for (size_t at = 0; at < pattern.size(); at++) {
    size_t end = pattern[at] == '%' ? pattern.find_first_not_of("0123456789.+- #hlz", at + 1)
                                    : std::string::npos;
    if (end == std::string::npos) {
      out += pattern[at];
      continue;
    }
    std::string spec = pattern.substr(at, end + 1 - at);
    char kind = spec.back();
    if (kind == 's')
      out += format(spec.c_str(), readString(i, t, nextValue(8)).c_str());
    else if (strchr("aAeEfFgG", kind))
      out += format(spec.c_str(), fromBits<double>(nextValue(8)));
    else if (strchr("cdiouxXp", kind))
      out +=
          format(spec.c_str(), nextValue(spec.find_first_of("lzp") == std::string::npos ? 4 : 8));
    else
      out += kind == '%' ? "%" : spec;
    at = end;
  }
  fputs(out.c_str(), stdout);
  fflush(stdout);
  return &i + 1;
}

}  // namespace

const Inst* opBranch(const Inst& i, u64*, Thread&) { return &i + s64(i.imm[0]); }

const Inst* opBranchTable(const Inst& i, u64* r, Thread&) {
  if (ARG(u32, 0) >= i.imm[1])
    fail(INVALID_PC, "branch index %u is outside a table of %lu", ARG(u32, 0), i.imm[1]);
  return &i + 1 + ARG(u32, 0);
}

// Calls and returns yield, because they change the thread's registers.
const Inst* opCall(const Inst& i, u64* r, Thread& t) {
  const Function& callee = functionAt(*t.function->program, RAW(0));
  if (t.frames.size() == kMaxCallDepth)
    fail(HARDWARE_STACK_ERROR, "more than %zu nested calls", kMaxCallDepth);
  u32 callerFrame = r[kRegFrame];
  t.frames.push_back({&i, t.function, size_t(r - t.stack.data()), t.localTop});
  t.enter(callee, t.frames.back().registers + t.function->registers);
  copyParams(t, t.registers[kRegFrame], callee.params, callerFrame, callSite(i).arguments);
  return nullptr;
}

const Inst* opReturn(const Inst&, u64* r, Thread& t) {
  if (t.frames.empty()) return exitThread(t), nullptr;
  Thread::Frame caller = t.frames.back();
  t.frames.pop_back();
  t.registers = t.stack.data() + caller.registers;
  copyParams(t, t.registers[kRegFrame], callSite(*caller.call).results, r[kRegFrame],
             t.function->results);
  t.function = caller.function, t.localTop = caller.localTop, t.pc = caller.call + 1;
  return nullptr;
}

Handler builtinFunction(const std::string& name) {
  return name == "__assertfail" ? opAssertFail : name == "vprintf" ? opPrintf : nullptr;
}

Handler specialRegister(const std::string& name) {
#define XYZ(prefix, array)                                            \
  {prefix ".x", RESULT(array[0])}, {prefix ".y", RESULT(array[1])}, { \
    prefix ".z", RESULT(array[2])                                     \
  }
  static const std::pair<std::string_view, Handler> kRegisters[] = {
      XYZ("%tid", t.tid),
      XYZ("%ntid", t.grid->launch.block),
      XYZ("%ctaid", t.block->ctaid),
      XYZ("%nctaid", t.grid->launch.grid),
      {"%laneid", RESULT(t.lane)},
      {"%warpid", RESULT(t.warp->index)},
      {"%nwarpid", RESULT(config().threadsPerSm / 32)},
      {"%smid", RESULT(t.block->sm)},
      {"%nsmid", RESULT(config().sms)},
      {"%lanemask_eq", RESULT(t.bit())},
      {"%lanemask_lt", RESULT(t.bit() - 1)},
      {"%lanemask_le", RESULT(2 * t.bit() - 1)},
      {"%lanemask_gt", RESULT(-(2 * t.bit()))},
      {"%lanemask_ge", RESULT(-t.bit())},
      {"%clock", RESULT(t.grid->stats.instructions)},
      {"%clock64", RESULT(t.grid->stats.instructions)},
      {"%globaltimer", RESULT(t.grid->stats.instructions)},
      {"%dynamic_smem_size", RESULT(t.grid->launch.sharedBytes)},
      {"%total_smem_size", RESULT(t.grid->launch.sharedBytes + t.grid->launch.kernel->sharedBytes)},
      {"%reserved_smem_offset_1", RESULT(t.grid->shared[kSlotReserved].address)},
      {"%envreg1", RESULT(t.grid->workspace >> 32)},
      {"%envreg2", RESULT(u32(t.grid->workspace))},
  };
#undef XYZ
  for (auto& [text, handler] : kRegisters)
    if (text == name) return handler;
  return nullptr;
}

Handler decodeControl(Statement& s) {
  if (s.op != "ret" && s.op != "exit" && s.op != "trap" && s.op != "brkpt") return nullptr;
  s.hasDestination = false;
  s.take("uni");
  if (s.op == "ret") return opReturn;
  if (s.op == "exit") return HANDLER(exitThread(t); return nullptr);
  return HANDLER(fail(LAUNCH_FAILED, "trap"));
}

}  // namespace cudasim
