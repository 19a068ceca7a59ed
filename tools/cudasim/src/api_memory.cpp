// Entry points for allocating, copying and filling memory.
#include <cstdio>

#include "driver.h"

namespace cudasim {
namespace {

constexpr u64 kStagingBytes =
    1 << 20;  // how much of a copy from pageable memory can still be in flight

struct Pool : Object {
  static constexpr const char* kName = "memory pool";
  int device = 0;
};

// One end of a copy: checked when the copy is submitted, and again when it runs.
struct Span {
  enum Expect { Any, Host, Device };
  u64 address, id = 0;  // of the allocation; 0 for pageable memory
  int device = -1;      // -1 on the host

  Span(u64 at, u64 bytes, Expect expect) : address(at) {
    Allocation* a = memory().find(at);
    if (!a && at && expect != Device && !isSimulatedAddress(at)) return;
    if (!a || !a->holds(at, bytes))
      fail(INVALID_VALUE, "%lu bytes at 0x%lx are out of bounds: %s", bytes, at,
           memory().describeNearest(at).c_str());
    if (expect == Host && !a->onHost())
      fail(INVALID_VALUE, "a host pointer is wanted, not one into %s", a->describe().c_str());
    id = a->id, device = a->onHost() ? -1 : a->device;
  }

  bool pageable() const { return !id; }
  bool onHost() const { return device < 0; }

  u8* data(bool write) const {
    if (pageable()) return reinterpret_cast<u8*>(address);
    Allocation* a = memory().find(address);
    if (!a || a->id != id)
      fail(ILLEGAL_ADDRESS,
           "a copy or memset at 0x%lx ran after its memory was freed or unregistered", address);
    if (!a->usable)
      fail(ILLEGAL_ADDRESS, "a copy or memset is not ordered after cuMemAllocAsync of %s",
           a->describe().c_str());
    if (write && a->readOnly && a->onHost())
      fail(ILLEGAL_ADDRESS, "a copy or memset writes to read-only %s", a->describe().c_str());
    return a->at(address);
  }
};

void countCopy(const Span& to, const Span& from, u64 bytes) {
  Stats& s = stats();
  if (to.onHost() && from.onHost()) return;
  (from.onHost()              ? s.bytesH2D
   : to.onHost()              ? s.bytesD2H
   : to.device == from.device ? s.bytesD2D
                              : s.bytesPeer) += bytes;
}

Action copyAction(Span to, Span from, u64 bytes) {
  return [=] {
    memcpy(to.data(true), from.data(false), bytes);
    countCopy(to, from, bytes);
  };
}

// The call returns once the source is staged, which can be before the data reaches the device.
void copyFromPageable(Stream& stream, Span to, Span from, u64 bytes, bool synchronous) {
  u64 direct = bytes - std::min(bytes, kStagingBytes);
  if (direct || synchronous) await(enqueue(stream, copyAction(to, from, direct)));
  std::vector<u8> staged(from.data(false) + direct, from.data(false) + bytes);
  enqueue(stream, [to, from, direct, staged = std::move(staged)] {
    memcpy(to.data(true) + direct, staged.data(), staged.size());
    countCopy(to, from, staged.size());
  });
}

// Waits exactly where the documented synchronisation behaviour promises to.
Result copy(const char* api, u64 toAddress, Span::Expect toKind, u64 fromAddress,
            Span::Expect fromKind, u64 bytes, const Handle* asyncStream = nullptr) {
  return guarded(api, [&] {
    Stream& stream = getStream(asyncStream ? *asyncStream : 0);
    if (!asyncStream) refuseIfCapturing(stream), refuseIfUnsafeForCapture();
    if (!bytes) return;
    Span to(toAddress, bytes, toKind), from(fromAddress, bytes, fromKind);
    require(toAddress - fromAddress >= bytes && fromAddress - toAddress >= bytes,
            "source and destination overlap");
    if (stream.capture && (to.pageable() || from.pageable()))
      breakCapture(*stream.capture, STREAM_CAPTURE_UNSUPPORTED,
                   "a captured copy needs pinned host memory");
    if (from.pageable() && !to.onHost())
      return copyFromPageable(stream, to, from, bytes, !asyncStream);
    submit(stream, makeNode(kNodeMemcpy, stream, copyAction(to, from, bytes)));
    if (to.pageable() || from.pageable() || (!asyncStream && (to.onHost() || from.onHost())))
      await(stream.tail);
  });
}

template <class T>
Result fill(const char* api, u64 address, T value, u64 count, const Handle* asyncStream = nullptr) {
  return guarded(api, [&] {
    Stream& stream = getStream(asyncStream ? *asyncStream : 0);
    if (!asyncStream) refuseIfCapturing(stream), refuseIfUnsafeForCapture();
    if (!count) return;
    require(address % sizeof(T) == 0, "the address is not a multiple of the element size");
    require(count < kDeviceEnd, "the count is too large");
    Span to(address, count * sizeof(T), Span::Device);
    submit(stream, makeNode(kNodeMemset, stream, [=] {
             std::fill_n(reinterpret_cast<T*>(to.data(true)), count, value);
           }));
    if (!asyncStream && to.onHost()) await(stream.tail);
  });
}

Allocation& allocate(Allocation::Kind kind, u64 bytes, const char* origin) {
  Context& context = currentContext();
  refuseIfUnsafeForCapture();
  require(bytes, "the size is 0");
  return memory().allocate(kind, context.owner, bytes, origin);
}

u64 allocateAsync(u64 bytes, Stream& stream, int device) {
  if (stream.capture)
    breakCapture(*stream.capture, NOT_SUPPORTED, "allocation inside a graph is not simulated");
  refuseIfCapturing(stream);
  require(bytes, "the size is 0");
  u64 awaitingRelease = 0;
  for (auto& [base, a] : memory().live) awaitingRelease += a.freeQueued ? a.size : 0;
  if (awaitingRelease > config().memoryBytes)
    drain(*stream.context);  // bounds the simulator's own memory
  Allocation& a = memory().allocate(Allocation::Pool, {device, {}, stream.context->handle}, bytes,
                                    "cuMemAllocAsync");
  a.usable = false;
  u64 base = a.base;
  enqueue(stream, [base] {
    if (Allocation* live = memory().find(base)) live->usable = true;
  });
  return base;
}

Allocation& startingAt(u64 address, std::initializer_list<Allocation::Kind> kinds,
                       Result otherwise = INVALID_VALUE) {
  Allocation* a = memory().find(address);
  if (!a)
    fail(otherwise, "0x%lx is not allocated: %s", address,
         memory().describeNearest(address).c_str());
  if (a->base != address || a->freeQueued || !std::count(kinds.begin(), kinds.end(), a->kind))
    fail(otherwise, "this call cannot free 0x%lx, in %s%s", address,
         a->freeQueued ? "already freed " : "", a->describe().c_str());
  return *a;
}

// Freeing waits for the device, except for pool memory. The memory goes even if the wait fails.
void release(u64 address, std::initializer_list<Allocation::Kind> kinds,
             Result otherwise = INVALID_VALUE) {
  Context& context = currentContext();
  refuseIfUnsafeForCapture();
  Allocation& a = startingAt(address, kinds, otherwise);
  if (a.kind != Allocation::Pool) {
    Context& owner = get<Context>(a.owner);
    stats().blockingSyncs++;
    drain(context);
    drain(owner);
  }
  memory().release(address);
  context.checkHealthy();
}

// Pinning fails on a real system unless every page is mapped with the access that is asked for.
void checkMapped(u64 address, u64 bytes, bool writable) {
  std::string maps;
  if (!readFile("/proc/self/maps", maps)) return;
  u64 end = address + bytes;
  for (size_t at = 0; at < maps.size() && address < end;
       at = std::min(maps.find('\n', at), maps.size()) + 1) {
    u64 low, high;
    char access[5];
    if (sscanf(maps.substr(at, 64).c_str(), "%lx-%lx %4s", &low, &high, access) != 3 ||
        address < low || address >= high)
      continue;
    require(access[0] == 'r', "the range is not readable");
    require(access[1] == 'w' || !writable,
            "the range is read-only, which needs CU_MEMHOSTREGISTER_READ_ONLY");
    address = high;
  }
  require(address >= end, "the range is not all mapped");
}

Allocation& containing(u64 address) {
  currentContext();
  Allocation* a = memory().find(address);
  if (!a) throw Error{INVALID_VALUE, ""};
  return *a;
}

Allocation& pinnedAt(void* pointer) {
  Allocation& a = containing(u64(pointer));
  require(a.onHost(), "the memory is not on the host");
  return a;
}

}  // namespace

// ---- device memory

API cuMemAlloc_v2(DevicePtr* address, size_t bytes) {
  return guarded(__func__,
                 [&] { out(address) = allocate(Allocation::Device, bytes, "cuMemAlloc").base; });
}

API cuMemFree_v2(DevicePtr address) {
  return guarded(__func__, [&] {
    if (address) release(address, {Allocation::Device, Allocation::Pool});
  });
}

API cuMemGetInfo_v2(size_t* free, size_t* total) {
  return guarded(__func__, [&] {
    u64 used = memory().used[currentContext().owner.device];
    out(total) = config().memoryBytes;
    out(free) = *total - std::min(used, *total);
  });
}

API cuMemGetAddressRange_v2(DevicePtr* base, size_t* bytes, DevicePtr address) {
  return guarded(__func__, [&] {
    Allocation& a = containing(address);
    if (base) *base = a.base;
    if (bytes) *bytes = a.size;
  });
}

API cuPointerGetAttribute(void* data, int attribute, DevicePtr address) {
  return guarded(__func__, [&] {
    Allocation& a = containing(address);
    auto put = [&](auto value) { out(static_cast<decltype(value)*>(data)) = value; };
    switch (attribute) {
      case 1:
        return put(a.owner);
      case 2:
        return put(a.onHost() ? kMemoryHost : kMemoryDevice);
      case 3:
        return put(address);
      case 4:
        return require(a.onHost(), "the memory is not on the host"), put(address);
      case 7:
        return put(a.id);
      case 8:
        return put(0);  // managed
      case 9:
        return put(a.device);
      case 11:
        return put(a.base);
      case 12:
        return put(a.size);
      default:
        fail(NOT_SUPPORTED, "pointer attribute %d is not simulated", attribute);
    }
  });
}

// ---- pools

API cuMemAllocAsync(DevicePtr* address, size_t bytes, Handle handle) {
  return guarded(__func__, [&] {
    Stream& stream = getStream(handle);
    out(address) = allocateAsync(bytes, stream, stream.context->owner.device);
  });
}

API cuMemAllocFromPoolAsync(DevicePtr* address, size_t bytes, Handle pool, Handle stream) {
  return guarded(__func__, [&] {
    out(address) = allocateAsync(bytes, getStream(stream), get<Pool>(pool).device);
  });
}

API cuMemFreeAsync(DevicePtr address, Handle handle) {
  return guarded(__func__, [&] {
    Stream& stream = getStream(handle);
    if (!address) return;
    refuseIfCapturing(stream);
    memory().queueFree(startingAt(address, {Allocation::Device, Allocation::Pool}));
    enqueue(stream, [address] { memory().release(address); });
  });
}

API cuMemPoolCreate(Handle* handle, const PoolProperties* properties) {
  return guarded(__func__, [&] {
    require(properties && properties->allocationType == 1 && properties->locationType == 1,
            "a pool must be pinned and on a device");
    require(properties->device >= 0 && properties->device < config().devices,
            "there is no such device");
    Pool& pool = create<Pool>(nullptr);
    pool.device = properties->device;
    out(handle) = pool.handle;
  });
}

API cuMemPoolTrimTo(Handle pool, size_t) {
  return guarded(__func__, [&] { get<Pool>(pool); });
}

API cuMemPoolDestroy(Handle pool) {
  return guarded(__func__, [&] { get<Pool>(pool), objects().erase(pool); });
}

// ---- host memory

API cuMemHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return guarded(__func__, [&] {
    require(flags < 8, "unknown flags");
    Allocation& a = allocate(Allocation::Pinned, bytes, "cuMemHostAlloc");
    a.flags = flags;
    out(pointer) = a.data;
  });
}

API cuMemAllocHost_v2(void** pointer, size_t bytes) {
  return guarded(
      __func__, [&] { out(pointer) = allocate(Allocation::Pinned, bytes, "cuMemAllocHost").data; });
}

API cuMemFreeHost(void* pointer) {
  return guarded(__func__, [&] {
    if (pointer) release(u64(pointer), {Allocation::Pinned});
  });
}

API cuMemHostRegister_v2(void* pointer, size_t bytes, unsigned flags) {
  return guarded(__func__, [&] {
    Context& context = currentContext();
    refuseIfUnsafeForCapture();
    require(pointer && bytes && bytes < kDeviceBase && !isSimulatedAddress(u64(pointer)),
            "the range is empty or not on the host");
    require(!(flags & ~(kHostPortable | kHostDeviceMap | kHostReadOnly)),
            "unknown or unsupported flags");
    if (memory().overlaps(u64(pointer), bytes))
      fail(HOST_MEMORY_ALREADY_REGISTERED, "the range overlaps pinned memory");
    checkMapped(u64(pointer), bytes, !(flags & kHostReadOnly));
    Allocation& a = memory().registerHost(context.owner, pointer, bytes);
    a.flags = flags, a.readOnly = flags & kHostReadOnly;
  });
}

API cuMemHostUnregister(void* pointer) {
  return guarded(__func__, [&] {
    release(u64(pointer), {Allocation::Registered}, HOST_MEMORY_NOT_REGISTERED);
  });
}

API cuMemHostGetDevicePointer_v2(DevicePtr* address, void* pointer, unsigned flags) {
  return guarded(__func__, [&] {
    Allocation& a = pinnedAt(pointer);
    require(!flags, "flags must be 0");
    require(a.kind == Allocation::Pinned || a.flags & kHostDeviceMap,
            "the memory was registered without DEVICEMAP");
    out(address) = u64(pointer);
  });
}

API cuMemHostGetFlags(unsigned* flags, void* pointer) {
  return guarded(__func__, [&] { out(flags) = pinnedAt(pointer).flags; });
}

// ---- copies and fills

API cuMemcpy(u64 to, u64 from, size_t n) {
  return copy(__func__, to, Span::Any, from, Span::Any, n);
}
API cuMemcpyHtoD_v2(u64 to, u64 from, size_t n) {
  return copy(__func__, to, Span::Device, from, Span::Host, n);
}
API cuMemcpyDtoH_v2(u64 to, u64 from, size_t n) {
  return copy(__func__, to, Span::Host, from, Span::Device, n);
}
API cuMemcpyDtoD_v2(u64 to, u64 from, size_t n) {
  return copy(__func__, to, Span::Device, from, Span::Device, n);
}
API cuMemcpyAsync(u64 to, u64 from, size_t n, Handle s) {
  return copy(__func__, to, Span::Any, from, Span::Any, n, &s);
}
API cuMemcpyHtoDAsync_v2(u64 to, u64 from, size_t n, Handle s) {
  return copy(__func__, to, Span::Device, from, Span::Host, n, &s);
}
API cuMemcpyDtoHAsync_v2(u64 to, u64 from, size_t n, Handle s) {
  return copy(__func__, to, Span::Host, from, Span::Device, n, &s);
}
API cuMemcpyDtoDAsync_v2(u64 to, u64 from, size_t n, Handle s) {
  return copy(__func__, to, Span::Device, from, Span::Device, n, &s);
}

namespace {
void checkPeerEnd(u64 address, Handle handle) {
  Context& context = get<Context>(handle);
  context.checkHealthy();
  Allocation* a = memory().find(address);
  if (a && (a->onHost() || a->device != context.owner.device))
    fail(INVALID_VALUE, "the context is on device %d but the pointer is in %s",
         context.owner.device, a->describe().c_str());
}
}  // namespace

// Unlike other copies, the plain peer copy is ordered with the legacy streams of both ends.
API cuMemcpyPeer(u64 to, Handle toContext, u64 from, Handle fromContext, size_t n) {
  return guarded(__func__, [&] {
    Stream& stream = getStream(0);
    checkPeerEnd(to, toContext), checkPeerEnd(from, fromContext);
    refuseIfUnsafeForCapture();
    if (!n) return;
    Action action = copyAction(Span(to, n, Span::Device), Span(from, n, Span::Device), n);
    Stream &target = *get<Context>(toContext).legacy, &source = *get<Context>(fromContext).legacy;
    WorkPtr work = enqueue(stream, action, {enqueue(target, nullptr), enqueue(source, nullptr)});
    enqueue(target, nullptr, {work}), enqueue(source, nullptr, {work});
  });
}

API cuMemcpyPeerAsync(u64 to, Handle toContext, u64 from, Handle fromContext, size_t n,
                      Handle handle) {
  return guarded(__func__, [&] {
    Stream& stream = getStream(handle);
    checkPeerEnd(to, toContext), checkPeerEnd(from, fromContext);
    if (stream.capture)
      breakCapture(*stream.capture, STREAM_CAPTURE_UNSUPPORTED, "capture cuMemcpyAsync instead");
    if (n) enqueue(stream, copyAction(Span(to, n, Span::Device), Span(from, n, Span::Device), n));
  });
}

API cuMemsetD8_v2(u64 to, u8 value, size_t n) { return fill(__func__, to, value, n); }
API cuMemsetD16_v2(u64 to, u16 value, size_t n) { return fill(__func__, to, value, n); }
API cuMemsetD32_v2(u64 to, u32 value, size_t n) { return fill(__func__, to, value, n); }
API cuMemsetD8Async(u64 to, u8 value, size_t n, Handle s) {
  return fill(__func__, to, value, n, &s);
}
API cuMemsetD16Async(u64 to, u16 value, size_t n, Handle s) {
  return fill(__func__, to, value, n, &s);
}
API cuMemsetD32Async(u64 to, u32 value, size_t n, Handle s) {
  return fill(__func__, to, value, n, &s);
}

}  // namespace cudasim
