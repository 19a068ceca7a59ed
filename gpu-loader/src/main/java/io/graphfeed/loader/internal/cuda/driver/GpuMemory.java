package io.graphfeed.loader.internal.cuda.driver;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.memory.SharedMemory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.FatalGpuException;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * Memory that kernels can address: on the device, or pinned on the host. Any thread can close it.
 */
public final class GpuMemory implements AutoCloseable {
  // Driver 580 refuses to register 512 GiB at once. A batch's buffers, which are copied whole, are
  // far smaller than this.
  private static final long CHUNK_BYTES = 64L << 30;

  private final Scope scope = new Scope();
  private long chunkBytes = CHUNK_BYTES;
  private long address;
  private long hostAddress;

  private GpuMemory() {}

  public static GpuMemory onDevice(Gpu gpu, long bytes, String what) {
    CUdeviceptr pointer = new CUdeviceptr();
    int result = JCudaDriver.cuMemAlloc(pointer, Math.max(1, bytes));
    if (result == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
      throw new GpuMemoryException(what, bytes, gpu.freeBytes(), gpu.ordinal());
    }
    check(result, "cuMemAlloc");
    GpuMemory memory = new GpuMemory();
    memory.address = Driver.addressOf(pointer);
    memory.scope.own(gpu.cleanup(() -> JCudaDriver.cuMemFree(pointer)));
    return memory;
  }

  /** A view of device memory that something else owns. */
  public static GpuMemory at(long address) {
    GpuMemory memory = new GpuMemory();
    memory.address = address;
    return memory;
  }

  // Registered, because JCuda cannot allocate 2 GiB of pinned memory, and this gets huge pages.
  public static GpuMemory pinned(Gpu gpu, long bytes) {
    return pinned(gpu, bytes, CHUNK_BYTES);
  }

  /** {@code chunkBytes} is in whole pages. */
  public static GpuMemory pinned(Gpu gpu, long bytes, long chunkBytes) {
    GpuMemory memory = new GpuMemory();
    memory.chunkBytes = chunkBytes;
    return memory.scope.orClose(() -> memory.pin(gpu, memory.scope.own(new HostBuffer(bytes))));
  }

  /** Pins a buffer that outlives the result and does not grow. */
  public static GpuMemory pinning(Gpu gpu, HostBuffer buffer) {
    GpuMemory memory = new GpuMemory();
    return memory.scope.orClose(() -> memory.pin(gpu, buffer));
  }

  /**
   * Pins the host's one copy of an array, which is read from its file if there is none yet. Other
   * processes wait for that read, so it makes no CUDA call: a stream may be waiting for them.
   */
  public static GpuMemory shared(Gpu gpu, String name, StoredArray array) {
    GpuMemory memory = new GpuMemory();
    SharedMemory copy =
        memory.scope.own(SharedMemory.open(name, array.bytes(), host -> read(array, host)));
    return memory.scope.orClose(() -> memory.pin(gpu, copy.address(), copy.capacity()));
  }

  private GpuMemory pin(Gpu gpu, HostBuffer buffer) {
    return pin(gpu, buffer.address(), buffer.capacity());
  }

  private GpuMemory pin(Gpu gpu, long start, long bytes) {
    hostAddress = start;
    for (long offset = 0; offset < bytes; offset += chunkBytes) {
      Pointer host = Driver.host(start + offset);
      long size = Math.min(chunkBytes, bytes - offset);
      checkPinned(
          JCudaDriver.cuMemHostRegister(host, size, JCudaDriver.CU_MEMHOSTREGISTER_DEVICEMAP),
          bytes);
      scope.own(gpu.cleanup(() -> JCudaDriver.cuMemHostUnregister(host)));
      CUdeviceptr mapped = new CUdeviceptr();
      checkPinned(JCudaDriver.cuMemHostGetDevicePointer(mapped, host, 0), bytes);
      if (offset == 0) {
        address = Driver.addressOf(mapped);
      } else if (Driver.addressOf(mapped) != address + offset) {
        throw new PinException(bytes, "the driver maps its parts to separate addresses");
      }
    }
    return this;
  }

  private static void checkPinned(int result, long bytes) {
    if (result != CUresult.CUDA_SUCCESS) {
      String why = "the driver reports " + CUresult.stringFor(result);
      GraphFeedException failure = FatalErrors.classify(result, "while pinning RAM, " + why);
      throw failure instanceof FatalGpuException ? failure : new PinException(bytes, why);
    }
  }

  private static void read(StoredArray array, long host) {
    array.read(
        (chunk, offset) -> Memory.copy(Memory.addressOf(chunk), host + offset, chunk.remaining()));
  }

  public GpuMemory fill(StoredArray array) {
    if (isPinned()) {
      read(array, hostAddress);
    } else {
      array.read(
          (chunk, offset) -> upload(Memory.addressOf(chunk), address + offset, chunk.remaining()));
      awaitDefaultStream();
    }
    return this;
  }

  /** Copies from device memory if this is pinned, and otherwise from pinned memory. */
  public GpuMemory fill(GpuMemory other, long bytes) {
    // A copy may not span two registrations.
    long step = isPinned() ? chunkBytes : other.chunkBytes;
    for (long offset = 0; offset < bytes; offset += step) {
      long size = Math.min(step, bytes - offset);
      if (isPinned()) {
        download(other.address + offset, hostAddress + offset, size);
      } else {
        upload(other.hostAddress + offset, address + offset, size);
        awaitDefaultStream();
      }
    }
    return this;
  }

  /** The host's bytes are free to change once it returns; see {@link #awaitDefaultStream}. */
  public static void upload(long host, long device, long bytes) {
    if (bytes > 0) {
      int result = JCudaDriver.cuMemcpyHtoD(Driver.device(device), Driver.host(host), bytes);
      check(result, "cuMemcpyHtoD");
    }
  }

  public static void download(long device, long host, long bytes) {
    if (bytes > 0) {
      int result = JCudaDriver.cuMemcpyDtoH(Driver.host(host), Driver.device(device), bytes);
      check(result, "cuMemcpyDtoH");
    }
  }

  public static void zero(long device, long bytes) {
    check(JCudaDriver.cuMemsetD8(Driver.device(device), (byte) 0, bytes), "cuMemsetD8");
    awaitDefaultStream();
  }

  /** An upload or a memset can return before a non-blocking stream sees its result. */
  public static void awaitDefaultStream() {
    CudaStreams.await(new CUstream());
  }

  /** The address for kernels. */
  public long address() {
    return address;
  }

  public boolean isPinned() {
    return hostAddress != 0;
  }

  /** The address of pinned memory for the host. */
  public long hostAddress() {
    return hostAddress;
  }

  @Override
  public void close() {
    scope.close();
  }
}
