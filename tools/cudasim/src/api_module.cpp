// Entry points for modules, functions, occupancy and launches.
#include <cstdio>

#include "driver.h"

namespace cudasim {
namespace {

constexpr u32 kDefaultShared = 48 << 10, kMaxParamBytes = 32764;

struct Module : Object {
  static constexpr const char* kName = "module";
  std::shared_ptr<Program> program;
  std::map<std::string, Handle> kernels;
};

struct Kernel : Object {
  static constexpr const char* kName = "function";
  std::shared_ptr<Program> program;
  const Function* function = nullptr;
  u32 maxDynamicShared = 0;
  int carveout = -1;
};

// The first driver that reads a PTX version: 7.x came with CUDA 11.x, 8.x with 12.x, and so on.
int driverFor(int version) {
  return (version / 10 + 4) * 1000 + 10 * (version % 10 + (version >= 86 && version < 90));
}

Handle loadModule(const char* image) {
  Context& context = currentContext();
  refuseIfUnsafeForCapture();
  require(image, "the image is null");
  if (!strncmp(image,
               "\x7f"
               "ELF",
               4) ||
      !strncmp(image, "\x50\xed\x55\xba", 4))
    fail(NO_BINARY_FOR_GPU, "only PTX text can be simulated");
  auto program = parsePtx(image, context.owner);
  if (driverFor(program->version) > config().driverVersion)
    fail(UNSUPPORTED_PTX_VERSION, "PTX %d.%d needs driver version %d (CUDASIM_DRIVER_VERSION)",
         program->version / 10, program->version % 10, driverFor(program->version));
  if (program->target > config().arch)
    fail(INVALID_PTX, "the PTX is for sm_%d but the device is sm_%d (CUDASIM_ARCH)",
         program->target, config().arch);
  auto registers = checkWithPtxas(program->text);
  for (Function& f : program->functions) {
    if (registers.count(f.name)) f.machineRegisters = registers[f.name];
    if (f.sharedBytes > kDefaultShared || f.paramBytes > kMaxParamBytes)
      fail(INVALID_PTX, "kernel %s has too much static shared memory or too many parameters",
           f.name.c_str());
  }
  Module& module = create<Module>(&context);
  module.program = program;
  for (const Function& f : program->functions) {
    if (!f.isKernel) continue;
    Kernel& kernel = create<Kernel>(&context);
    kernel.program = program, kernel.function = &f,
    kernel.maxDynamicShared = kDefaultShared - f.sharedBytes;
    module.kernels[f.name] = kernel.handle;
  }
  return module.handle;
}

void writeLog(unsigned count, const int* options, void** values, int bufferOption,
              const std::string& text) {
  if (!options || !values) return;
  unsigned buffer = std::find(options, options + count, bufferOption) - options;
  unsigned size = std::find(options, options + count, bufferOption + 1) - options;
  if (buffer == count || size == count || !values[buffer] || !u32(u64(values[size]))) return;
  snprintf(static_cast<char*>(values[buffer]), u32(u64(values[size])), "%s", text.c_str());
  values[size] = reinterpret_cast<void*>(strlen(static_cast<char*>(values[buffer])));
}

void checkShape(const Launch& l, const Kernel& kernel) {
  const Function& f = *l.kernel;
  auto within = [](const u32* size, u32 x, u32 y, u32 z) {
    return size[0] - 1 < x && size[1] - 1 < y && size[2] - 1 < z;
  };
  std::string what = format("kernel %s, grid (%u,%u,%u), block (%u,%u,%u)", f.name.c_str(),
                            l.grid[0], l.grid[1], l.grid[2], l.block[0], l.block[1], l.block[2]);
  if (!within(l.grid, INT32_MAX, 65535, 65535) || !within(l.block, 1024, 1024, 64) ||
      l.threads() > 1024)
    fail(INVALID_VALUE, "%s: a dimension is 0 or too large", what.c_str());
  if ((f.maxThreads && l.threads() > f.maxThreads) ||
      (f.requiredBlock[0] && !std::equal(l.block, l.block + 3, f.requiredBlock)))
    fail(INVALID_VALUE, "%s: the block breaks the launch bound of %u threads", what.c_str(),
         f.maxThreads);
  if (l.threads() > maxBlockThreads(f))
    fail(LAUNCH_OUT_OF_RESOURCES, "%s: %u registers a thread allow %u threads", what.c_str(),
         f.machineRegisters, maxBlockThreads(f));
  if (l.sharedBytes > kernel.maxDynamicShared)
    fail(INVALID_VALUE, "%s: %u bytes of dynamic shared memory exceed its limit of %u",
         what.c_str(), l.sharedBytes, kernel.maxDynamicShared);
  if (l.cooperative && l.blocks() > u64(config().sms) * blocksPerSm(f, l.threads(), l.sharedBytes))
    fail(COOPERATIVE_LAUNCH_TOO_LARGE, "%s: the blocks cannot all be resident", what.c_str());
}

std::vector<u8> packParams(const Function& f, void** params, void** extra) {
  std::vector<u8> packed(f.paramBytes);
  require(!params || !extra, "parameters are given twice");
  if (packed.empty()) return packed;
  if (extra) {
    void *buffer = nullptr, *size = nullptr;
    for (; *extra; extra += 2) (u64(*extra) == 1 ? buffer : size) = extra[1];
    require(buffer && size && *static_cast<size_t*>(size) == packed.size(),
            "the parameter buffer is missing or has the wrong size");
    memcpy(packed.data(), buffer, packed.size());
    return packed;
  }
  for (size_t n = 0; n < f.params.size(); n++) {
    if (!params || !params[n])
      fail(INVALID_VALUE, "parameter %zu of kernel %s is missing", n, f.name.c_str());
    memcpy(&packed[f.params[n].offset], params[n], f.params[n].size);
  }
  return packed;
}

void launch(const KernelNodeParams& params, Handle streamHandle, bool cooperative) {
  Stream& stream = getStream(streamHandle);
  try {
    Node node = kernelNode(params, cooperative);
    if (node.runsIn != stream.context || node.runsIn != &currentContext())
      fail(INVALID_HANDLE, "the function and the stream must both belong to the current context");
    submit(stream, node);
  } catch (const Error&) {
    if (stream.capture) stream.capture->invalidated = true;
    throw;
  }
}

int occupancy(Handle function, int threads, size_t sharedBytes) {
  Kernel& kernel = get<Kernel>(function);
  require(threads > 0, "the block size must be positive");
  return sharedBytes > kernel.maxDynamicShared
             ? 0
             : blocksPerSm(*kernel.function, threads, sharedBytes);
}

using SharedForBlock = size_t (*)(int);

void bestBlockSize(int* grid, int* block, Handle function, SharedForBlock sharedFor,
                   size_t sharedBytes, int limit) {
  require(limit >= 0, "the block size limit is negative");
  int most = std::min<int>(maxBlockThreads(*get<Kernel>(function).function), limit ? limit : 1024),
      best = 0;
  out(grid) = out(block) = 0;
  for (int aligned = roundUp(most, 32); aligned > 0; aligned -= 32) {
    int threads = std::min(aligned, most),
        blocks = occupancy(function, threads, sharedFor ? sharedFor(threads) : sharedBytes);
    if (blocks * threads > best)
      best = blocks * threads, *grid = blocks * config().sms, *block = threads;
  }
}

}  // namespace

Node kernelNode(const KernelNodeParams& params, bool cooperative) {
  Kernel& kernel = get<Kernel>(params.function);
  auto l = std::make_shared<Launch>();
  l->program = kernel.program, l->kernel = kernel.function, l->sharedBytes = params.sharedBytes,
  l->cooperative = cooperative;
  std::copy_n(params.grid, 3, l->grid);
  std::copy_n(params.block, 3, l->block);
  checkShape(*l, kernel);
  l->params = packParams(*kernel.function, params.params, params.extra);
  Node node;
  node.type = kNodeKernel, node.runsIn = kernel.context, node.function = kernel.handle,
  node.launch = l;
  node.action = [l, function = kernel.handle, context = kernel.context] {
    if (!objects().count(function))
      fail(INVALID_PC, "kernel %s ran after its module was unloaded", l->kernel->name.c_str());
    runKernel(*l, context->owner);
  };
  return node;
}

// ---- modules

API cuModuleLoadData(Handle* module, const char* image) {
  return guarded(__func__, [&] { out(module) = loadModule(image); });
}

API cuModuleLoadDataEx(Handle* module, const char* image, unsigned count, int* options,
                       void** values) {
  constexpr int kInfoLog = 3, kErrorLog = 5;
  return guarded(__func__, [&] {
    writeLog(count, options, values, kInfoLog, "");
    try {
      out(module) = loadModule(image);
    } catch (const Error& e) {
      writeLog(count, options, values, kErrorLog, e.message);
      throw;
    }
    writeLog(count, options, values, kErrorLog, "");
  });
}

API cuModuleLoad(Handle* module, const char* path) {
  return guarded(__func__, [&] {
    std::string text;
    require(path, "the path is null");
    if (!readFile(path, text)) fail(FILE_NOT_FOUND, "cannot read %s", path);
    out(module) = loadModule(text.c_str());
  });
}

API cuModuleUnload(Handle handle) {
  return guarded(__func__, [&] {
    Module& module = get<Module>(handle);
    refuseIfUnsafeForCapture();
    drain(*module.context);
    for (auto& [name, kernel] : module.kernels) objects().erase(kernel);
    objects().erase(handle);
  });
}

API cuModuleGetFunction(Handle* function, Handle handle, const char* name) {
  return guarded(__func__, [&] {
    auto& kernels = get<Module>(handle).kernels;
    require(name, "the name is null");
    if (!kernels.count(name))
      fail(NOT_FOUND, "the module has no kernel %s (is it extern \"C\"?)", name);
    out(function) = kernels[name];
  });
}

API cuModuleGetGlobal_v2(DevicePtr* address, size_t* bytes, Handle handle, const char* name) {
  return guarded(__func__, [&] {
    auto& variables = get<Module>(handle).program->variables;
    require(name, "the name is null");
    auto it = variables.find(name);
    if (it == variables.end()) fail(NOT_FOUND, "the module has no variable %s", name);
    if (address) *address = it->second;
    if (bytes) *bytes = memory().live.at(it->second).size;
  });
}

// ---- functions

API cuFuncGetAttribute(int* value, int attribute, Handle handle) {
  return guarded(__func__, [&] {
    Kernel& kernel = get<Kernel>(handle);
    const Function& f = *kernel.function;
    const int values[] = {int(maxBlockThreads(f)),
                          int(f.sharedBytes),
                          0,
                          int(f.localBytes),
                          int(f.machineRegisters),
                          kernel.program->target,
                          config().arch,
                          0,
                          int(kernel.maxDynamicShared),
                          kernel.carveout};
    require(attribute >= 0 && attribute < int(std::size(values)),
            "unknown or unsupported attribute");
    out(value) = values[attribute];
  });
}

API cuFuncSetAttribute(Handle handle, int attribute, int value) {
  constexpr int kMaxDynamicShared = 8, kCarveout = 9;
  return guarded(__func__, [&] {
    Kernel& kernel = get<Kernel>(handle);
    if (attribute == kCarveout)
      return require(value >= -1 && value <= 100, "not a percentage"),
             void(kernel.carveout = value);
    require(attribute == kMaxDynamicShared, "unknown or unsupported attribute");
    require(value >= 0 && value + kernel.function->sharedBytes + config().sharedReserved <=
                              config().sharedPerSm,
            "too much shared memory");
    kernel.maxDynamicShared = value;
  });
}

API cuFuncSetCacheConfig(Handle function, int) {
  return guarded(__func__, [&] { get<Kernel>(function); });
}

API cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Handle function, int threads,
                                                size_t sharedBytes) {
  return guarded(__func__, [&] { out(blocks) = occupancy(function, threads, sharedBytes); });
}

API cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, Handle function, int threads,
                                                         size_t sharedBytes, unsigned) {
  return guarded(__func__, [&] { out(blocks) = occupancy(function, threads, sharedBytes); });
}

API cuOccupancyMaxPotentialBlockSize(int* grid, int* block, Handle function,
                                     SharedForBlock sharedFor, size_t sharedBytes, int limit) {
  return guarded(__func__,
                 [&] { bestBlockSize(grid, block, function, sharedFor, sharedBytes, limit); });
}

API cuOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block, Handle function,
                                              SharedForBlock sharedFor, size_t sharedBytes,
                                              int limit, unsigned) {
  return guarded(__func__,
                 [&] { bestBlockSize(grid, block, function, sharedFor, sharedBytes, limit); });
}

API cuOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, Handle function, int blocks,
                                            int threads) {
  return guarded(__func__, [&] {
    require(blocks > 0 && occupancy(function, threads, 0) >= blocks, "that many blocks do not fit");
    Kernel& kernel = get<Kernel>(function);
    u32 share = config().sharedPerSm / blocks / 128 * 128 - config().sharedReserved -
                kernel.function->sharedBytes;
    out(bytes) = std::min(share, kernel.maxDynamicShared);
  });
}

// ---- launches

API cuLaunchKernel(Handle function, u32 gx, u32 gy, u32 gz, u32 bx, u32 by, u32 bz, u32 sharedBytes,
                   Handle stream, void** params, void** extra) {
  return guarded(__func__, [&] {
    launch({function, {gx, gy, gz}, {bx, by, bz}, sharedBytes, params, extra, 0, 0}, stream, false);
  });
}

API cuLaunchCooperativeKernel(Handle function, u32 gx, u32 gy, u32 gz, u32 bx, u32 by, u32 bz,
                              u32 sharedBytes, Handle stream, void** params) {
  return guarded(__func__, [&] {
    launch({function, {gx, gy, gz}, {bx, by, bz}, sharedBytes, params, nullptr, 0, 0}, stream,
           true);
  });
}

}  // namespace cudasim
