// Loads, stores, atomics and address conversion. Every access is checked.
#include "floats.h"
#include "machine.h"

namespace cudasim {
namespace {

enum Access { kRead = 1, kWrite = 2, kUpdate = 3 };

[[noreturn]] void refuse(Result code, const char* what, Access how, u64 address, u32 bytes,
                         const std::string& why) {
  const char* verb = how == kRead ? "read" : how == kWrite ? "write" : "atomic";
  fail(code, "%s %s of %u bytes at 0x%lx: %s", what, verb, bytes, address, why.c_str());
}

bool inWindow(u64 address, u64 window) { return (address - window) >> 32 == 0; }

Reach reachOf(const Allocation& a, const MemoryOwner& owner, Access how, u64 address, u32 bytes) {
  auto forbid = [&](const char* why) {
    refuse(ILLEGAL_ADDRESS, "forbidden", how, address, bytes, why + (": " + a.describe()));
  };
  if (!a.usable) forbid("the kernel is not ordered after cuMemAllocAsync");
  if (how & kWrite && a.readOnly) forbid("the memory is read-only");
  if (a.kind == Allocation::Registered) {
    if (!(a.flags & kHostDeviceMap)) forbid("the memory was registered without DEVICEMAP");
    if (a.owner != owner.handle && !(a.flags & kHostPortable))
      forbid("another context registered the memory without PORTABLE");
  }
  if (a.onHost()) return kReachHost;
  if (a.kind == Allocation::Pool && a.device != owner.device)
    forbid("peer access does not cover pool memory");
  if (a.kind == Allocation::Pool || a.owner == owner.handle) return kReachDevice;
  if (!owner.peers.count(a.owner)) forbid("peer access to its context is not enabled");
  return kReachPeer;
}

__attribute__((noinline)) Grid::Region& findRegion(const Inst& i, Grid& grid, u64 address,
                                                   u32 bytes, Access how) {
  Allocation* a = memory().find(address);
  if (!a || !a->holds(address, bytes))
    refuse(ILLEGAL_ADDRESS, "out-of-bounds", how, address, bytes,
           memory().describeNearest(address));
  Reach reach = reachOf(*a, grid.owner, how, address, bytes);
  u32 n = 0, known = std::min(grid.regionsUsed, 256u);
  while (n < known && grid.regions[n].base != a->base) n++;
  i.region = n < known ? n : grid.regionsUsed++;
  return grid.regions[i.region] = {a->base, a->size, a->data, reach, !a->readOnly};
}

inline u8* locateGlobal(const Inst& i, Thread& t, u64 address, u32 bytes, Access how) {
  Grid& grid = *t.grid;
  Grid::Region* g = &grid.regions[i.region];
  if (u64 offset = address - g->base;
      offset >= g->size || bytes > g->size - offset || (how & kWrite && !g->writable))
    g = &findRegion(i, grid, address, bytes, how);
  (how & kWrite ? grid.stats.bytesWritten : grid.stats.bytesRead)[g->reach] += bytes;
  if (grid.countSectors) t.warp->coalescer.add(i, t.lane, address, bytes, grid.stats);
  return g->data + (address - g->base);
}

[[noreturn]] void refuseShared(Thread& t, u32 address, u32 bytes, Access how) {
  u32 slot = address >> kSharedSlotBits;
  std::string why = "it is near no shared variable";
  if (slot && slot < t.grid->shared.size()) {
    auto& variable = t.grid->launch.program->shared[slot];
    why = format("offset %d of %s, which has %u bytes", s32(address - variable.address),
                 variable.name.c_str(), t.grid->shared[slot].size);
  }
  refuse(ILLEGAL_ADDRESS, "out-of-bounds shared", how, address, bytes, why);
}

inline u8* locateShared(Thread& t, u32 address, u32 bytes, Access how) {
  u32 slot = address >> kSharedSlotBits;
  if (slot >= t.grid->shared.size()) refuseShared(t, address, bytes, how);
  auto& range = t.grid->shared[slot];
  u64 offset = address - range.address;
  if (offset + bytes > range.size) refuseShared(t, address, bytes, how);
  return t.block->shared.data() + range.offset + offset;
}

inline u8* locateLocal(Thread& t, u32 address, u32 bytes, Access how) {
  if (how == kUpdate)
    refuse(INVALID_ADDRESS_SPACE, "local", how, address, bytes,
           "atomics need global or shared memory");
  if (u64(address) + bytes > t.localTop)
    refuse(ILLEGAL_ADDRESS, "out-of-bounds local", how, address, bytes,
           "it is outside the thread's stack");
  return t.local.data() + address;
}

inline u8* locateParam(Thread& t, u32 offset, u32 bytes, Access how) {
  auto& params = t.grid->launch.params;
  if (how & kWrite || u64(offset) + bytes > params.size())
    refuse(ILLEGAL_ADDRESS, "illegal parameter", how, offset, bytes,
           format("the kernel has %zu read-only bytes of them", params.size()));
  return const_cast<u8*>(params.data()) + offset;
}

[[noreturn]] void refuseMisaligned(u64 address, u32 bytes, Access how) {
  Allocation* a = memory().find(address);
  refuse(MISALIGNED_ADDRESS, "misaligned", how, address, bytes,
         a ? format("offset %lu of ", address - a->base) + a->describe()
           : "the address must be a multiple of the size");
}

template <Space S>
inline u8* locate(const Inst& i, Thread& t, u64 address, u32 bytes, Access how) {
  if (address & (bytes - 1)) refuseMisaligned(address, bytes, how);
  if (S == Space::Shared || (S == Space::Generic && inWindow(address, kSharedWindow)))
    return locateShared(t, address, bytes, how);
  if (S == Space::Local || (S == Space::Generic && inWindow(address, kLocalWindow)))
    return locateLocal(t, address, bytes, how);
  if (S != Space::Global && inWindow(address, kParamWindow))
    return locateParam(t, address, bytes, how);
  if (S == Space::Param) return locateLocal(t, address, bytes, how);  // a function's parameter
  return locateGlobal(i, t, address, bytes, how);
}

template <Space S, class T, int N>
const Inst* opLoad(const Inst& i, u64* r, Thread& t) {
  T values[N];
  memcpy(values, locate<S>(i, t, RAW(N), sizeof values, kRead), sizeof values);
  for (int n = 0; n < N; n++) r[i.reg[n]] = u64(values[n]);
  return &i + 1;
}

template <Space S, class T, int N>
const Inst* opStore(const Inst& i, u64* r, Thread& t) {
  T values[N];
  for (int n = 0; n < N; n++) values[n] = RAW(n + 1);
  memcpy(locate<S>(i, t, RAW(0), sizeof values, kWrite), values, sizeof values);
  return &i + 1;
}

template <Space S, class T>
Handler transferOf(bool load, size_t count) {
  using U = std::make_unsigned_t<T>;
  if (count == 1) return load ? opLoad<S, T, 1> : opStore<S, U, 1>;
  if (count == 2) return load ? opLoad<S, T, 2> : opStore<S, U, 2>;
  if constexpr (sizeof(T) < 8)
    if (count == 4) return load ? opLoad<S, T, 4> : opStore<S, U, 4>;
  return nullptr;
}

template <Space S>
Handler transferIn(bool load, Type type, size_t count) {
  switch (sizeOf(type)) {
    case 1:
      return isSigned(type) ? transferOf<S, s8>(load, count) : transferOf<S, u8>(load, count);
    case 2:
      return isSigned(type) ? transferOf<S, s16>(load, count) : transferOf<S, u16>(load, count);
    case 4:
      return isSigned(type) ? transferOf<S, s32>(load, count) : transferOf<S, u32>(load, count);
    default:
      return transferOf<S, u64>(load, count);
  }
}

Space takeSpace(Statement& s) {
  if (s.takeOneOf({"global", "const"}) >= 0) return Space::Global;
  if (s.takeOneOf({"shared", "shared::cta"}) >= 0) return Space::Shared;
  if (s.takeOneOf({"param", "param::entry", "param::func"}) >= 0) return Space::Param;
  return s.take("local") ? Space::Local : Space::Generic;
}

// A variable's name decides the space, whatever the instruction says.
Space spaceOf(Statement& s, const Operand& address) {
  Space space = takeSpace(s);
  return address.values[0].kind == Value::Symbol ? address.values[0].space : space;
}

// Memory is sequentially consistent here, so orderings and cache hints change nothing.
// Returns whether the access is one that a thread could use to wait for another.
bool takeOrderingAndHints(Statement& s) {
  std::erase_if(s.modifiers,
                [](std::string_view m) { return m.starts_with("L1::") || m.starts_with("L2::"); });
  s.takeOneOf({"weak", "release"});
  s.takeOneOf({"cta", "cluster", "gpu", "sys"});
  s.takeOneOf({"ca", "cg", "cs", "lu", "wb", "wt"});
  s.take("nc");
  return s.takeOneOf({"volatile", "relaxed", "acquire", "acq_rel", "cv"}) >= 0;
}

Handler decodeTransfer(Statement& s, bool load) {
  if (s.operands.size() < 2 || s.types.size() != 1 || s.operands[load].form != Operand::Address)
    return nullptr;
  s.hasDestination = load;
  Space space = spaceOf(s, s.operands[load]);
  s.polls = takeOrderingAndHints(s) && load && space != Space::Shared;
  s.takeOneOf({"v2", "v4"});
  size_t count = s.operands[!load].values.size();
  switch (space) {
    case Space::Global:
      return transferIn<Space::Global>(load, s.type(), count);
    case Space::Shared:
      return transferIn<Space::Shared>(load, s.type(), count);
    case Space::Local:
      return transferIn<Space::Local>(load, s.type(), count);
    case Space::Param:
      return transferIn<Space::Param>(load, s.type(), count);
    default:
      return transferIn<Space::Generic>(load, s.type(), count);
  }
}

enum AtomicOp : u8 { kAdd, kMin, kMax, kAnd, kOr, kXor, kExch, kCas, kInc, kDec };

u64 addFloats(Type type, u64 a, u64 b, bool flush) {
  if (type == kF64) return toBits(fromBits<double>(a) + fromBits<double>(b));
  if (type == kF32) {
    float x = fromBits<float>(a), y = fromBits<float>(b);
    return toBits(flush ? flushed(flushed(x) + flushed(y)) : x + y);
  }
  Type element = elementType(type);
  u64 sum = encodeFloatBits(decodeFloatBits(u16(a), element) + decodeFloatBits(u16(b), element),
                            element, kNearest);
  return element == type ? sum : sum | addFloats(element, a >> 16, b >> 16, flush) << 16;
}

template <class T>
T applyAtomic(const Inst& i, T old, T b, T c) {
  switch (AtomicOp(i.mode)) {
    case kAdd:
      return isInteger(Type(i.from)) ? u64(old) + u64(b)
                                     : addFloats(Type(i.from), old, b, i.space != Space::Shared);
    case kMin:
      return std::min(old, b);
    case kMax:
      return std::max(old, b);
    case kAnd:
      return old & b;
    case kOr:
      return old | b;
    case kXor:
      return old ^ b;
    case kCas:
      return old == b ? c : old;
    case kInc:
      return old >= b ? 0 : old + 1;
    case kDec:
      return old == 0 || old > b ? b : old - 1;
    default:
      return b;
  }
}

template <class T>
const Inst* opAtomic(const Inst& i, u64* r, Thread& t) {
  u8* at = i.space == Space::Shared   ? locate<Space::Shared>(i, t, RAW(1), sizeof(T), kUpdate)
           : i.space == Space::Global ? locate<Space::Global>(i, t, RAW(1), sizeof(T), kUpdate)
                                      : locate<Space::Generic>(i, t, RAW(1), sizeof(T), kUpdate);
  T old;
  memcpy(&old, at, sizeof old);
  T value = applyAtomic(i, old, ARG(T, 2), ARG(T, 3));
  memcpy(at, &value, sizeof value);
  r[i.reg[0]] = old;
  if (t.grid->rng.next() % 4) return &i + 1;
  t.pc = &i + 1;  // often let others see the update before whatever follows it
  return nullptr;
}

Handler decodeAtomic(Statement& s) {
  if (s.op == "red")
    s.operands.insert(s.operands.begin(), {Operand::Scalar, {{Value::Register, kRegSink}}});
  if (s.operands.size() < 3 || s.types.size() != 1 || s.operands[1].form != Operand::Address)
    return nullptr;
  s.inst.space = spaceOf(s, s.operands[1]);
  takeOrderingAndHints(s);
  s.take("noftz");
  int op = s.takeOneOf({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
  if (op < 0 || (op != kAdd && !isInteger(s.type()))) return nullptr;
  s.inst.mode = op, s.inst.from = s.type();
  switch (sizeOf(s.type())) {
    case 2:
      return opAtomic<u16>;
    case 4:
      return isSigned(s.type()) ? opAtomic<s32> : opAtomic<u32>;
    case 8:
      return isSigned(s.type()) ? opAtomic<s64> : opAtomic<u64>;
    default:
      return nullptr;
  }
}

// The data of cp.async arrives only when the thread waits for it.
void finishCopies(Thread& t, u32 groupsLeftPending) {
  std::erase_if(t.copies, [&](Thread::AsyncCopy& c) {
    if (u64(c.group) + groupsLeftPending >= t.copyGroups) return false;
    memset(c.to, 0, c.bytes);
    if (c.copied) memcpy(c.to, c.from, c.copied);
    return true;
  });
}

const Inst* opAsyncCopy(const Inst& i, u64* r, Thread& t) {
  u32 bytes = RAW(2), copied = std::min(bytes, ARG(u32, 3));
  if (copied && RAW(1) % bytes) refuseMisaligned(RAW(1), bytes, kRead);
  const u8* from = copied ? locateGlobal(i, t, RAW(1), copied, kRead) : nullptr;
  t.copies.push_back(
      {locate<Space::Shared>(i, t, RAW(0), bytes, kWrite), from, bytes, copied, t.copyGroups});
  return &i + 1;
}

Handler decodeAsyncCopy(Statement& s) {
  s.hasDestination = false;
  if (s.take("commit_group")) return HANDLER(t.copyGroups++);
  if (s.take("wait_group")) return HANDLER(finishCopies(t, RAW(0)));
  if (s.take("wait_all")) return HANDLER(t.copyGroups++; finishCopies(t, 0));
  if (s.take("L2::cache_hint") && !s.operands.empty()) s.operands.pop_back();
  takeOrderingAndHints(s);
  if (s.operands.size() < 3 || takeSpace(s) != Space::Global || takeSpace(s) != Space::Shared)
    return nullptr;
  if (s.operands.size() == 3) s.operands.push_back(s.operands[2]);
  return s.operands[3].values[0].predicate ? nullptr : opAsyncCopy;
}

Handler decodeAddress(Statement& s) {
  Space space = takeSpace(s);
  if (s.op == "isspacep") {
    if (space == Space::Shared) return RESULT(inWindow(RAW(1), kSharedWindow));
    if (space == Space::Local) return RESULT(inWindow(RAW(1), kLocalWindow));
    return space == Space::Param ? RESULT(inWindow(RAW(1), kParamWindow))
                                 : RESULT(RAW(1) < kSharedWindow);
  }
  bool toSpace = s.take("to");
  if (space == Space::Shared)
    return toSpace ? RESULT(RAW(1) - kSharedWindow) : RESULT(kSharedWindow + ARG(u32, 1));
  if (space == Space::Local)
    return toSpace ? RESULT(RAW(1) - kLocalWindow) : RESULT(kLocalWindow + ARG(u32, 1));
  return RESULT(RAW(1));
}

}  // namespace

const u8* readGeneric(const Inst& i, Thread& t, u64 address, u32 bytes) {
  return locate<Space::Generic>(i, t, address, bytes, kRead);
}

Handler decodeMemory(Statement& s) {
  std::string_view op = s.op;
  if (op == "ld" || op == "ldu" || op == "st") return decodeTransfer(s, op != "st");
  if (op == "atom" || op == "red") return decodeAtomic(s);
  if (op == "cvta" || op == "isspacep") return decodeAddress(s);
  if (op == "cp" && s.take("async")) return decodeAsyncCopy(s);
  if (op == "createpolicy") return s.modifiers.clear(), RESULT(0);
  if (op != "prefetch" && op != "prefetchu" && op != "applypriority") return nullptr;
  s.modifiers.clear();
  s.hasDestination = false;
  return HANDLER();
}

}  // namespace cudasim
