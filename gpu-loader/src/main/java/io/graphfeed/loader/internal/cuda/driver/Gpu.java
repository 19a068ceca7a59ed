package io.graphfeed.loader.internal.cuda.driver;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/**
 * One GPU's primary context, with the kernels loaded. It is thread-safe.
 *
 * <p>A process has one for each device, whatever the datasets, since its {@link GpuMemoryManager}
 * must know of every CUDA graph and cache there.
 */
public final class Gpu implements AutoCloseable {
  // Its lock also guards each one's count of users.
  private static final Map<Integer, Gpu> OPEN = new HashMap<>();

  /** Restores the thread's previous context when closed. */
  public interface Entered extends AutoCloseable {
    @Override
    void close();
  }

  private final int ordinal;
  private final CUcontext context = new CUcontext();
  private final CUcontext popped = new CUcontext();
  private final Entered leave = () -> JCudaDriver.cuCtxPopCurrent(popped);
  private final Scope scope;
  private final String name;
  private final Kernels kernels;
  private final GpuMemoryManager manager;
  private int users;
  private volatile boolean hasPeers;

  private Gpu(int ordinal, CUdevice device, Scope scope) {
    this.ordinal = ordinal;
    this.scope = scope;
    byte[] text = new byte[256];
    check(JCudaDriver.cuDeviceGetName(text, text.length, device), "cuDeviceGetName");
    name = new String(text, US_ASCII).split("\0", 2)[0];
    int[] count = new int[1];
    check(
        JCudaDriver.cuDeviceGetAttribute(count, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device),
        "cuDeviceGetAttribute");
    check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device), "cuDevicePrimaryCtxRetain");
    scope.onClose(() -> JCudaDriver.cuDevicePrimaryCtxRelease(device));
    try (Entered unused = enter()) {
      kernels = new Kernels(this, scope, count[0]);
      manager = new GpuMemoryManager(this, CudaStreams.stream(this, scope, false));
    }
  }

  public static CUdevice device(int ordinal) {
    Driver.requireStarted();
    int[] count = new int[1];
    check(JCudaDriver.cuDeviceGetCount(count), "cuDeviceGetCount");
    if (ordinal >= count[0]) {
      throw new NoGpuException(
          "there is no GPU %d; the driver shows %d".formatted(ordinal, count[0]));
    }
    CUdevice device = new CUdevice();
    check(JCudaDriver.cuDeviceGet(device, ordinal), "cuDeviceGet");
    return device;
  }

  /** Close the result exactly once for each call. */
  public static Gpu open(int ordinal) {
    synchronized (OPEN) {
      Gpu gpu = OPEN.computeIfAbsent(ordinal, Gpu::started);
      gpu.users++;
      return gpu;
    }
  }

  private static Gpu started(int ordinal) {
    CUdevice device = device(ordinal);
    Scope scope = new Scope();
    try {
      return scope.orClose(() -> new Gpu(ordinal, device, scope));
    } catch (GraphFeedException e) {
      throw new NoGpuException("on GPU " + ordinal + ", " + e.getMessage());
    }
  }

  public int ordinal() {
    return ordinal;
  }

  /** Makes this GPU current on the calling thread. */
  public Entered enter() {
    check(JCudaDriver.cuCtxPushCurrent(context), "cuCtxPushCurrent");
    return leave;
  }

  public <T> T within(Supplier<T> calls) {
    try (Entered unused = enter()) {
      return calls.get();
    }
  }

  public void run(Runnable calls) {
    try (Entered unused = enter()) {
      calls.run();
    }
  }

  /** Lets kernels here read a peer's memory. It is never undone, as other libraries may need it. */
  public void enableReading(Gpu peer) {
    int result = within(() -> JCudaDriver.cuCtxEnablePeerAccess(peer.context, 0));
    if (result != CUresult.CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) {
      check(result, "cuCtxEnablePeerAccess");
    }
    peer.hasPeers = true;
  }

  /**
   * Whether other GPUs read this one's memory. Freeing any of it can then wait for them, and one of
   * them may be in an all-reduce that waits for this rank. So nothing is freed between batches.
   */
  public boolean hasPeers() {
    return hasPeers;
  }

  /**
   * A call that frees something, to be run on any thread. Its result is ignored: after a fault
   * every call repeats the error that was already reported.
   */
  public AutoCloseable cleanup(Runnable call) {
    return () -> {
      if (JCudaDriver.cuCtxPushCurrent(context) == CUresult.CUDA_SUCCESS) {
        try (leave) {
          call.run();
        }
      }
    };
  }

  public Kernels kernels() {
    return kernels;
  }

  public GpuMemoryManager memory() {
    return manager;
  }

  public String name() {
    return name;
  }

  public long freeBytes() {
    long[] free = new long[1];
    check(JCudaDriver.cuMemGetInfo(free, new long[1]), "cuMemGetInfo");
    return free[0];
  }

  public long totalBytes() {
    long[] total = new long[1];
    check(JCudaDriver.cuMemGetInfo(new long[1], total), "cuMemGetInfo");
    return total[0];
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      if (--users == 0) {
        OPEN.remove(ordinal);
        scope.close();
      }
    }
  }
}
