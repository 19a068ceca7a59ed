package io.graphfeed.loader.internal.cuda.driver;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;

import io.graphfeed.dataset.internal.util.Scope;
import java.util.Arrays;
import java.util.function.IntSupplier;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** The bytes per second that the driver's own copies deliver: the limits for a gather. */
public record CopyBandwidth(
    String gpuName, double hostToDevice, double deviceToHost, double deviceToDevice) {

  private static final int ROUNDS = 5;
  private static final int COPIES_PER_ROUND = 8;

  /** The median over several rounds of copies of this size, with pinned memory on the host. */
  public static CopyBandwidth measure(int ordinal, long bytes) {
    try (Gpu gpu = Gpu.open(ordinal);
        Gpu.Entered unused = gpu.enter();
        Scope scope = new Scope()) {
      CUstream stream = CudaStreams.stream(gpu, scope, false);
      long host = scope.own(GpuMemory.pinned(gpu, bytes)).hostAddress();
      CUdeviceptr a = Driver.device(scope.own(GpuMemory.onDevice(gpu, bytes, "a copy")).address());
      CUdeviceptr b = Driver.device(scope.own(GpuMemory.onDevice(gpu, bytes, "a copy")).address());
      return new CopyBandwidth(
          gpu.name(),
          bytes
              / seconds(
                  stream, () -> JCudaDriver.cuMemcpyHtoDAsync(a, Driver.host(host), bytes, stream)),
          bytes
              / seconds(
                  stream, () -> JCudaDriver.cuMemcpyDtoHAsync(Driver.host(host), a, bytes, stream)),
          bytes / seconds(stream, () -> JCudaDriver.cuMemcpyDtoDAsync(b, a, bytes, stream)));
    }
  }

  private static double seconds(CUstream stream, IntSupplier copy) {
    double[] rounds = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      for (int i = 0; i < COPIES_PER_ROUND; i++) {
        check(copy.getAsInt(), "a timed copy");
      }
      check(JCudaDriver.cuStreamSynchronize(stream), "cuStreamSynchronize");
      rounds[round] = (System.nanoTime() - start) / 1e9 / COPIES_PER_ROUND;
    }
    Arrays.sort(rounds);
    return rounds[ROUNDS / 2];
  }
}
