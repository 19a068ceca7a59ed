// A parsed PTX module: functions as arrays of pre-decoded instructions.
#pragma once
#include <deque>

#include "memory.h"

namespace cudasim {

struct Inst;
struct Thread;

// Executes one instruction. Returns the next one, or null after storing it in Thread::pc to yield.
using Handler = const Inst* (*)(const Inst&, u64* registers, Thread&);

// Registers with a fixed meaning in every frame.
enum : u32 { kRegZero, kRegFrame, kRegSink, kRegCarry, kFirstRegister };

enum class Space : u8 { Generic, Global, Shared, Local, Param };

// Operand n has the value registers[reg[n]] + imm[n], which covers registers, constants, addresses
// and (in bit 0) negated predicates alike. Readers ignore the bits above their type's width.
struct Inst {
  static constexpr int kOperands = 6;
  Handler fn = nullptr;
  u32 guard = kRegZero;
  u8 skipWhen = 1;  // the guard value that skips the instruction
  u8 mode = 0, flags = 0;
  Space space = Space::Generic;
  u32 reg[kOperands] = {};
  u32 line = 0;
  u8 from = 0, to = 0;    // types, for the handlers that are not specialised by type
  mutable u8 region = 0;  // where the previous global access was found
  u64 imm[kOperands] = {};
};

// Each shared variable has an address slot of its own, so that overrunning one is always seen.
constexpr int kSharedSlotBits = 19;
enum : u32 { kSlotDynamic = 1, kSlotReserved, kFirstStaticSlot };
inline u32 sharedAddress(u32 slot, u32 align) {
  return (slot << kSharedSlotBits) + (1 << 17) + align;
}

struct SharedVariable {
  std::string name;
  u32 address, size, align;
};

struct Param {
  s32 offset;  // in the parameter buffer for kernels, from the frame base for functions
  u32 size;
};

struct Function;
struct Program;

struct CallSite {
  const Function* target = nullptr;  // null for calls through a pointer
  std::vector<Param> arguments, results;
};

struct Function {
  std::string name;
  const Program* program = nullptr;
  u32 index = 0;
  bool isKernel = false, defined = false;
  std::vector<Inst> code;
  std::vector<Param> params, results;
  u32 registers = kFirstRegister;
  u32 paramBytes = 0;       // kernel parameter buffer
  u32 frameParamBytes = 0;  // call parameters, below the frame base
  u32 localBytes = 0;       // local variables, above it
  u32 maxThreads = 0, requiredBlock[3] = {};

  // For kernels these three also cover everything they call.
  std::set<u32> sharedSlots;
  u32 sharedBytes = 0;
  bool polls = false;  // has instructions typical of waiting for another block

  std::set<const Function*> callees;
  std::deque<CallSite> calls;
  u32 machineRegisters = 32;  // from ptxas when it is available
};

struct Program {
  ~Program();
  std::string sourceLine(u32 line) const;

  std::string text;
  int version = 0, target = 0;  // 80 for ".version 8.0"; 75 for ".target sm_75"
  std::deque<Function> functions;
  std::vector<SharedVariable> shared;          // by slot
  std::multimap<std::string, u64> variables;   // .global and .const, by name
  std::map<u32, std::string> sourceLocations;  // from .loc, by PTX line
};

// Throws INVALID_PTX naming the line. Module variables are allocated for `owner`.
std::shared_ptr<Program> parsePtx(std::string text, const MemoryOwner& owner);

// Assembles the text with ptxas if that is on PATH. Returns the register count of each kernel.
std::map<std::string, u32> checkWithPtxas(const std::string& text);

}  // namespace cudasim
