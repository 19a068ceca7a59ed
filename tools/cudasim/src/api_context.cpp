// Entry points for initialisation, devices, contexts and peers.
#include <cstdio>

#include "driver.h"

namespace cudasim {
namespace {

int checkDevice(int device) {
  if (device < 0 || device >= config().devices)
    fail(INVALID_DEVICE, "there is no device %d (CUDASIM_DEVICES)", device);
  return device;
}

int deviceAttribute(int attribute, int device) {
  const Config& c = config();
  switch (attribute) {
    case 1:
    case 2:
    case 3:
      return 1024;  // threads per block; block x and y
    case 4:
      return 64;  // block z
    case 5:
    case 11:
      return INT32_MAX;  // grid x; pitch
    case 6:
    case 7:
      return 65535;  // grid y and z
    case 8:
      return 48 << 10;  // shared memory per block
    case 9:
    case 12:
    case 82:
      return 65536;  // constant memory; registers per block and SM
    case 10:
      return 32;  // warp size
    case 13:
    case 36:
      return 1500000;  // core and memory clocks in kHz
    case 14:
      return 512;  // texture alignment
    case 16:
      return c.sms;
    case 33:
      return device + 1;  // PCI bus
    case 37:
      return 4096;  // memory bus width
    case 38:
      return 4 << 20;  // L2 size
    case 39:
      return c.threadsPerSm;
    case 40:
      return 2;  // copy engines
    case 75:
      return c.arch / 10;
    case 76:
      return c.arch % 10;
    case 81:
      return c.sharedPerSm;
    case 97:
      return c.sharedPerSm - c.sharedReserved;  // shared memory per block after opting in
    case 106:
      return c.blocksPerSm;
    case 111:
      return c.sharedReserved;
    case 15:
    case 19:
    case 31:
    case 41:  // overlap; mapped host memory; concurrent kernels; unified addressing
    case 78:
    case 79:
    case 80:
    case 90:  // stream priorities; L1 for global and local; preemption
    case 91:
    case 95:
    case 99:  // host pointers for registered memory; cooperative launch; host registration
    case 113:
    case 115:  // read-only registration; memory pools
      return 1;
  }
  require(attribute > 0 && attribute < 148, "unknown attribute");
  return 0;
}

Context& newContext(int device) {
  Context& context = create<Context>(nullptr);
  context.owner = {device, {}, context.handle};
  return context;
}

void activate(Context& context) {
  if (context.active) return;
  context.active = true;
  context.legacy = &create<Stream>(&context);
  context.limits = {{0, 1024},
                    {1, 1 << 20},
                    {2, 8 << 20},
                    {5, 64},
                    {6, 0}};  // stack, printf, heap, L2 fetch, persisting L2
}

void deactivate(Context& context) {
  drain(context);
  for (auto capture : std::vector(captures())) {
    if (std::none_of(capture->streams.begin(), capture->streams.end(),
                     [&](Stream* s) { return s->context == &context; }))
      continue;
    endCapture(*capture);
    capture->graph->destroy();
  }
  std::erase_if(objects(), [&](auto& entry) { return entry.second->context == &context; });
  for (auto& [handle, object] : objects())
    if (auto* other = dynamic_cast<Context*>(object.get()))
      other->owner.peers.erase(context.handle);
  memory().releaseAll(context.handle);
  context.active = false, context.fault = SUCCESS, context.legacy = nullptr;
  context.owner.peers.clear();
  context.perThread.clear();
  context.sinceLegacy.clear();
}

Context& primaryContext(int device) {
  static Context* primaries[64];
  Context*& context = primaries[checkDevice(device)];
  if (!context) context = &newContext(device), context->primary = true;
  return *context;
}

Handle selectable(Handle handle) {
  Context& context = get<Context>(handle);
  if (!context.active && !context.primary) fail(INVALID_CONTEXT, "the context has been destroyed");
  return handle;
}

// The current context, whether or not it has faulted.
Context& selected() {
  if (contextStack().empty()) throw Error{INVALID_CONTEXT, ""};
  return get<Context>(contextStack().back());
}

size_t& limitOf(int limit) {
  auto& limits = currentContext().limits;
  if (!limits.count(limit)) fail(UNSUPPORTED_LIMIT, "limit %d is not simulated", limit);
  return limits[limit];
}

void copyText(char* to, int capacity, const std::string& text) {
  require(to && capacity > 0, "there is no room for the text");
  snprintf(to, capacity, "%s", text.c_str());
}

}  // namespace

API cuGetErrorName(int code, const char** name) {
  return name && (*name = errorName(code)) ? SUCCESS : INVALID_VALUE;
}
API cuGetErrorString(int code, const char** text) {
  return text && (*text = errorText(code)) ? SUCCESS : INVALID_VALUE;
}

API cuInit(unsigned flags) {
  return guarded(__func__, [&] { require(!flags, "flags must be 0"), initialize(); }, false);
}

API cuDriverGetVersion(int* version) {
  return guarded(__func__, [&] { out(version) = config().driverVersion; }, false);
}

API cuProfilerStart() {
  return guarded(__func__, [&] {
    stats() = {};
    std::copy_n(memory().used, config().devices, memory().peak);
  });
}

API cuProfilerStop() { return guarded(__func__, writeStats); }

// ---- devices

API cuDeviceGetCount(int* count) {
  return guarded(__func__, [&] { out(count) = config().devices; });
}

API cuDeviceGet(int* device, int ordinal) {
  return guarded(__func__, [&] { out(device) = checkDevice(ordinal); });
}

API cuDeviceGetName(char* name, int capacity, int device) {
  return guarded(__func__,
                 [&] { checkDevice(device), copyText(name, capacity, "cudasim simulated GPU"); });
}

API cuDeviceGetPCIBusId(char* id, int capacity, int device) {
  return guarded(
      __func__, [&] { copyText(id, capacity, format("0000:%02x:00.0", checkDevice(device) + 1)); });
}

API cuDeviceGetUuid(char* uuid, int device) {
  return guarded(__func__, [&] {
    memcpy(&out(uuid), format("cudasim-gpu-%04d", checkDevice(device)).c_str(), 16);
  });
}

API cuDeviceTotalMem_v2(size_t* bytes, int device) {
  return guarded(__func__, [&] { checkDevice(device), out(bytes) = config().memoryBytes; });
}

API cuDeviceGetAttribute(int* value, int attribute, int device) {
  return guarded(__func__, [&] { out(value) = deviceAttribute(attribute, checkDevice(device)); });
}

API cuDeviceComputeCapability(int* major, int* minor, int device) {
  return guarded(__func__, [&] {
    checkDevice(device), out(major) = config().arch / 10, out(minor) = config().arch % 10;
  });
}

// ---- contexts

API cuDevicePrimaryCtxRetain(Handle* handle, int device) {
  return guarded(__func__, [&] {
    Context& context = primaryContext(device);
    out(handle) = context.handle;
    context.retains++;
    activate(context);
  });
}

API cuDevicePrimaryCtxRelease_v2(int device) {
  return guarded(__func__, [&] {
    Context& context = primaryContext(device);
    if (!context.retains) fail(INVALID_CONTEXT, "the primary context is not retained");
    if (!--context.retains) deactivate(context);
  });
}

API cuDevicePrimaryCtxReset_v2(int device) {
  return guarded(__func__, [&] { deactivate(primaryContext(device)); });
}

API cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags) {
  return guarded(__func__, [&] { primaryContext(device).flags = flags; });
}

API cuDevicePrimaryCtxGetState(int device, unsigned* flags, int* active) {
  return guarded(__func__, [&] {
    out(flags) = primaryContext(device).flags, out(active) = primaryContext(device).active;
  });
}

API cuCtxCreate_v2(Handle* handle, unsigned flags, int device) {
  return guarded(__func__, [&] {
    Context& context = newContext(checkDevice(device));
    context.flags = flags;
    activate(context);
    contextStack().push_back(out(handle) = context.handle);
  });
}

API cuCtxDestroy_v2(Handle handle) {
  return guarded(__func__, [&] {
    Context& context = get<Context>(selectable(handle));
    if (context.primary) fail(INVALID_CONTEXT, "a primary context is released, not destroyed");
    deactivate(context);
    if (!contextStack().empty() && contextStack().back() == handle) contextStack().pop_back();
  });
}

API cuCtxSetCurrent(Handle handle) {
  return guarded(__func__, [&] {
    if (handle) selectable(handle);
    if (!contextStack().empty()) contextStack().pop_back();
    if (handle) contextStack().push_back(handle);
  });
}

API cuCtxGetCurrent(Handle* handle) {
  return guarded(__func__,
                 [&] { out(handle) = contextStack().empty() ? 0 : contextStack().back(); });
}

API cuCtxPushCurrent_v2(Handle handle) {
  return guarded(__func__, [&] { contextStack().push_back(selectable(handle)); });
}

API cuCtxPopCurrent_v2(Handle* handle) {
  return guarded(__func__, [&] {
    Handle top = selected().handle;
    if (handle) *handle = top;
    contextStack().pop_back();
  });
}

API cuCtxGetDevice(int* device) {
  return guarded(__func__, [&] { out(device) = selected().owner.device; });
}

API cuCtxGetFlags(unsigned* flags) {
  return guarded(__func__, [&] { out(flags) = selected().flags; });
}

API cuCtxGetApiVersion(Handle handle, unsigned* version) {
  return guarded(__func__,
                 [&] { selectable(handle ? handle : selected().handle), out(version) = 3020; });
}

API cuCtxGetLimit(size_t* value, int limit) {
  return guarded(__func__, [&] { out(value) = limitOf(limit); });
}

API cuCtxSetLimit(int limit, size_t value) {
  return guarded(__func__, [&] { limitOf(limit) = value; });
}

API cuCtxSetCacheConfig(int) {
  return guarded(__func__, [&] { currentContext(); });
}

API cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return guarded(__func__, [&] {
    currentContext();
    if (least) *least = 0;
    if (greatest) *greatest = kGreatestPriority;
  });
}

API cuCtxSynchronize() {
  return guarded(__func__, [&] {
    Context& context = currentContext();
    for (auto& capture : captures())
      for (Stream* stream : capture->streams)
        if (stream->context == &context) refuseIfCapturing(*stream);
    awaitAll(context);
  });
}

// ---- peers

API cuDeviceCanAccessPeer(int* can, int device, int peer) {
  return guarded(__func__,
                 [&] { out(can) = config().canPeer(checkDevice(device), checkDevice(peer)); });
}

API cuDeviceGetP2PAttribute(int* value, int attribute, int device, int peer) {
  return guarded(__func__, [&] {
    if (checkDevice(device) == checkDevice(peer))
      fail(INVALID_DEVICE, "a device is not its own peer");
    require(attribute >= 1 && attribute <= 4, "unknown attribute");
    out(value) =
        (attribute == 2 || attribute == 3) && config().canPeer(device, peer);  // access and atomics
  });
}

API cuCtxEnablePeerAccess(Handle handle, unsigned flags) {
  return guarded(__func__, [&] {
    Context &context = currentContext(), &peer = get<Context>(handle);
    peer.checkHealthy();
    require(!flags, "flags must be 0");
    if (!config().canPeer(context.owner.device, peer.owner.device))
      fail(PEER_ACCESS_UNSUPPORTED, "device %d cannot reach device %d (CUDASIM_PEERS)",
           context.owner.device, peer.owner.device);
    if (!context.owner.peers.insert(handle).second) throw Error{PEER_ACCESS_ALREADY_ENABLED, ""};
  });
}

API cuCtxDisablePeerAccess(Handle handle) {
  return guarded(__func__, [&] {
    if (!currentContext().owner.peers.erase(selectable(handle)))
      throw Error{PEER_ACCESS_NOT_ENABLED, ""};
  });
}

}  // namespace cudasim
