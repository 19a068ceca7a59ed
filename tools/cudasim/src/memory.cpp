#include "memory.h"

#include <sys/mman.h>

#include <cstdlib>

namespace cudasim {
namespace {
constexpr u64 kGap = 16 << 20;  // unmapped space between device allocations
constexpr size_t kFreedRemembered = 4096;

bool chargesDevice(const Allocation& a) {
  return a.kind == Allocation::Device || a.kind == Allocation::Pool;
}
}  // namespace

std::string Allocation::describe() const {
  std::string place = onHost() ? "host" : format("device %d", device);
  return format("%s allocation #%lu [0x%lx, 0x%lx) of %lu bytes (%s)", place.c_str(), id, base,
                base + size, size, origin.c_str());
}

Allocation& Memory::allocate(Allocation::Kind kind, const MemoryOwner& owner, u64 size,
                             std::string origin, u64 align) {
  Allocation a{kind, 0, size, nextId_++, nullptr, owner.device, owner.handle, std::move(origin)};
  u64 available = config().memoryBytes - std::min(used[a.device], config().memoryBytes);
  if (chargesDevice(a) && size > available)
    fail(OUT_OF_MEMORY, "%lu bytes wanted, %lu free on device %d (CUDASIM_MEMORY_MB)", size,
         available, a.device);
  if (kind == Allocation::Pinned) {
    void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data != MAP_FAILED) a.data = static_cast<u8*>(data);
    a.base = u64(data);
  } else if (size < kDeviceEnd - nextAddress_ - 2 * kGap) {
    a.data = static_cast<u8*>(malloc(size + 1));
    a.base = nextAddress_ + align;  // aligned as promised and no better
    nextAddress_ = roundUp(a.base + size + kGap, 1 << 20);
  }
  if (!a.data) fail(OUT_OF_MEMORY, "the host cannot back %lu bytes", size);
  fillGarbage(a.data, size);
  if (chargesDevice(a))
    peak[a.device] = std::max(peak[a.device], used[a.device] += roundUp(size, 512));
  return live[a.base] = a;
}

Allocation& Memory::registerHost(const MemoryOwner& owner, void* data, u64 size) {
  return live[u64(data)] = {
             Allocation::Registered, u64(data),    size,         nextId_++,
             static_cast<u8*>(data), owner.device, owner.handle, "cuMemHostRegister"};
}

void Memory::queueFree(Allocation& a) {
  if (chargesDevice(a) && !a.freeQueued) used[a.device] -= roundUp(a.size, 512);
  a.freeQueued = true;
}

void Memory::release(u64 base) {
  auto it = live.find(base);
  if (it == live.end()) return;
  Allocation& a = it->second;
  queueFree(a);
  if (a.kind == Allocation::Pinned)
    munmap(a.data, a.size);
  else if (a.kind != Allocation::Registered)
    free(a.data);
  if (freed_.size() >= kFreedRemembered) freed_.erase(freed_.begin());
  freed_[base] = a;
  live.erase(it);
}

void Memory::releaseAll(Handle owner) {
  for (auto it = live.begin(); it != live.end();) {
    auto current = it++;
    if (current->second.owner == owner) release(current->first);
  }
}

Allocation* Memory::find(u64 address) {
  auto it = live.upper_bound(address);
  if (it == live.begin()) return nullptr;
  return (--it)->second.holds(address, 1) ? &it->second : nullptr;
}

bool Memory::overlaps(u64 address, u64 size) const {
  auto it = live.lower_bound(address + size);
  if (it == live.begin()) return false;
  --it;
  return it->first + it->second.size > address;
}

std::string Memory::describeNearest(u64 address) const {
  const Allocation* nearest = nullptr;
  u64 best = ~u64(0);
  for (auto& [base, a] : live) {
    if (a.holds(address, 1))
      return format("it starts at offset %lu of, and runs past the end of, ", address - base) +
             a.describe();
    u64 distance = address < base ? base - address : address - base - a.size;
    if (distance < best) best = distance, nearest = &a;
  }
  for (auto& [base, a] : freed_)
    if (a.holds(address, 1)) return "it lies in FREED " + a.describe();
  std::string text;
  if (address < 1 << 20)
    text = "it is a null pointer or close to one; ";
  else if (!isSimulatedAddress(address) && best >= 4096)
    text = "it looks like host memory that is not pinned; ";
  if (!nearest) return text + "nothing is allocated";
  return text +
         format("it is %lu bytes %s ", best,
                address < nearest->base ? "before" : "past the end of") +
         nearest->describe();
}

Memory& memory() {
  static Memory* m = new Memory;
  return *m;
}

}  // namespace cudasim
