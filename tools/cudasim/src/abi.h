// The parts of the CUDA driver ABI that the simulator needs, so that it builds without CUDA
// headers.
#pragma once
#include <cstddef>
#include <cstdint>

#define CUDASIM_ERRORS(X)                                                             \
  X(INVALID_VALUE, 1, "invalid argument")                                             \
  X(OUT_OF_MEMORY, 2, "out of memory")                                                \
  X(NOT_INITIALIZED, 3, "initialization error")                                       \
  X(DEINITIALIZED, 4, "driver shutting down")                                         \
  X(NO_DEVICE, 100, "no CUDA-capable device is detected")                             \
  X(INVALID_DEVICE, 101, "invalid device ordinal")                                    \
  X(INVALID_IMAGE, 200, "device kernel image is invalid")                             \
  X(INVALID_CONTEXT, 201, "invalid device context")                                   \
  X(NO_BINARY_FOR_GPU, 209, "no kernel image is available for the device")            \
  X(ECC_UNCORRECTABLE, 214, "uncorrectable ECC error encountered")                    \
  X(UNSUPPORTED_LIMIT, 215, "limit is not supported on this architecture")            \
  X(PEER_ACCESS_UNSUPPORTED, 217, "peer access is not supported between the devices") \
  X(INVALID_PTX, 218, "a PTX JIT compilation failed")                                 \
  X(UNSUPPORTED_PTX_VERSION, 222, "the PTX version is newer than the driver")         \
  X(FILE_NOT_FOUND, 301, "file not found")                                            \
  X(INVALID_HANDLE, 400, "invalid resource handle")                                   \
  X(ILLEGAL_STATE, 401, "the operation cannot be performed in the present state")     \
  X(NOT_FOUND, 500, "named symbol not found")                                         \
  X(NOT_READY, 600, "device not ready")                                               \
  X(ILLEGAL_ADDRESS, 700, "an illegal memory access was encountered")                 \
  X(LAUNCH_OUT_OF_RESOURCES, 701, "too many resources requested for launch")          \
  X(LAUNCH_TIMEOUT, 702, "the launch timed out and was terminated")                   \
  X(PEER_ACCESS_ALREADY_ENABLED, 704, "peer access is already enabled")               \
  X(PEER_ACCESS_NOT_ENABLED, 705, "peer access has not been enabled")                 \
  X(CONTEXT_IS_DESTROYED, 709, "context is destroyed")                                \
  X(ASSERT, 710, "device-side assert triggered")                                      \
  X(HOST_MEMORY_ALREADY_REGISTERED, 712, "the memory range is already mapped")        \
  X(HOST_MEMORY_NOT_REGISTERED, 713, "the pointer is not in a registered region")     \
  X(HARDWARE_STACK_ERROR, 714, "hardware stack error")                                \
  X(ILLEGAL_INSTRUCTION, 715, "an illegal instruction was encountered")               \
  X(MISALIGNED_ADDRESS, 716, "misaligned address")                                    \
  X(INVALID_ADDRESS_SPACE, 717, "operation not supported on this address space")      \
  X(INVALID_PC, 718, "invalid program counter")                                       \
  X(LAUNCH_FAILED, 719, "unspecified launch failure")                                 \
  X(COOPERATIVE_LAUNCH_TOO_LARGE, 720, "too many blocks in cooperative launch")       \
  X(NOT_PERMITTED, 800, "operation not permitted")                                    \
  X(NOT_SUPPORTED, 801, "operation not supported")                                    \
  X(SYSTEM_DRIVER_MISMATCH, 803, "unsupported display driver / CUDA driver pair")     \
  X(STREAM_CAPTURE_UNSUPPORTED, 900, "operation not permitted during stream capture") \
  X(STREAM_CAPTURE_INVALIDATED, 901, "an earlier error invalidated the capture")      \
  X(STREAM_CAPTURE_MERGE, 902, "operation would merge separate captures")             \
  X(STREAM_CAPTURE_UNMATCHED, 903, "capture was not ended in the stream it began in") \
  X(STREAM_CAPTURE_UNJOINED, 904, "capturing stream has unjoined work")               \
  X(STREAM_CAPTURE_ISOLATION, 905, "dependency created on uncaptured work")           \
  X(STREAM_CAPTURE_IMPLICIT, 906, "legacy stream would depend on a capturing stream") \
  X(CAPTURED_EVENT, 907, "the event was last recorded in a capturing stream")         \
  X(STREAM_CAPTURE_WRONG_THREAD, 908, "capture was ended from the wrong thread")      \
  X(UNKNOWN, 999, "unknown error")

namespace cudasim {

enum Result : int {
  SUCCESS = 0,
#define X(name, code, text) name = code,
  CUDASIM_ERRORS(X)
#undef X
};

using Handle = uintptr_t;  // CUcontext, CUstream, CUevent, CUmodule, CUfunction, CUgraph, ...
using DevicePtr = uint64_t;

constexpr Handle kStreamLegacy = 1, kStreamPerThread = 2;
constexpr int kGreatestPriority = -5;
enum MemoryType : int { kMemoryHost = 1, kMemoryDevice = 2, kMemoryArray = 3, kMemoryUnified = 4 };
enum HostFlag : unsigned { kHostPortable = 1, kHostDeviceMap = 2, kHostReadOnly = 8 };
enum CaptureMode : int { kCaptureGlobal, kCaptureThreadLocal, kCaptureRelaxed };
enum NodeType : int {
  kNodeKernel = 0,
  kNodeMemcpy = 1,
  kNodeMemset = 2,
  kNodeHost = 3,
  kNodeEmpty = 5
};

struct KernelNodeParams {  // CUDA_KERNEL_NODE_PARAMS_v2
  Handle function;
  unsigned grid[3], block[3], sharedBytes;
  void **params, **extra;
  Handle kernel, context;
};

struct PoolProperties {  // the start of CUmemPoolProps
  int allocationType, handleTypes, locationType, device;
};

}  // namespace cudasim
