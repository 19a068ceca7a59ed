// The unified address space: device allocations and pinned host ranges.
#pragma once
#include "common.h"

namespace cudasim {

// Simulated addresses lie above what the kernel gives to user processes, so the host cannot
// dereference them. Device addresses are never reused, which exposes use after free.
constexpr u64 kDeviceBase = 0x900000000000, kDeviceEnd = 0xf00000000000;
constexpr u64 kSharedWindow = 0xf10000000000, kLocalWindow = 0xf20000000000;
constexpr u64 kParamWindow = 0xf30000000000, kCodeWindow = 0xf40000000000;

inline bool isSimulatedAddress(u64 address) { return address >= kDeviceBase; }

// The part of a context that decides what its kernels may touch.
struct MemoryOwner {
  int device = 0;
  std::set<Handle> peers;
  Handle handle = 0;
};

struct Allocation {
  enum Kind { Device, Pool, Variable, Pinned, Registered } kind;
  u64 base, size, id;
  u8* data;
  int device;
  Handle owner;
  std::string origin;       // the call or variable that made it
  unsigned flags = 0;       // as given to cuMemHostAlloc or cuMemHostRegister
  bool readOnly = false;    // for kernels
  bool usable = true;       // false until the stream reaches cuMemAllocAsync
  bool freeQueued = false;  // cuMemFreeAsync was called

  bool onHost() const { return kind == Pinned || kind == Registered; }
  bool holds(u64 address, u64 bytes) const {
    return address - base < size && bytes <= size - (address - base);
  }
  u8* at(u64 address) const { return data + (address - base); }
  std::string describe() const;
};

class Memory {
 public:
  Allocation& allocate(Allocation::Kind kind, const MemoryOwner& owner, u64 size,
                       std::string origin, u64 align = 256);
  Allocation& registerHost(const MemoryOwner& owner, void* data, u64 size);
  void queueFree(Allocation& allocation);  // returns the bytes to the budget ahead of release()
  void release(u64 base);
  void releaseAll(Handle owner);
  Allocation* find(u64 address);
  bool overlaps(u64 address, u64 size) const;
  std::string describeNearest(u64 address) const;

  std::map<u64, Allocation> live;
  u64 used[64] = {}, peak[64] = {};

 private:
  std::map<u64, Allocation> freed_;  // the most recent ones, for messages
  u64 nextAddress_ = kDeviceBase + (1 << 30), nextId_ = 1;
};
Memory& memory();

}  // namespace cudasim
