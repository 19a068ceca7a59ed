package io.graphfeed.loader.internal.cuda.driver;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;

import io.graphfeed.dataset.internal.util.Scope;
import java.util.Arrays;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** Measures the bytes per second of the driver's own copies, which are the limits for a gather. */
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
      long device = scope.own(GpuMemory.onDevice(gpu, bytes, "a copy")).address();
      CUdeviceptr from = Driver.device(device);
      CUdeviceptr to = Driver.device(scope.own(GpuMemory.onDevice(gpu, bytes, "a copy")).address());
      Runnable within =
          () -> check(JCudaDriver.cuMemcpyDtoDAsync(to, from, bytes, stream), "a timed copy");
      return new CopyBandwidth(
          gpu.name(),
          bytes / seconds(stream, () -> CudaStreams.uploadAsync(host, device, bytes, stream)),
          bytes / seconds(stream, () -> CudaStreams.downloadAsync(device, host, bytes, stream)),
          bytes / seconds(stream, within));
    }
  }

  private static double seconds(CUstream stream, Runnable copy) {
    double[] rounds = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      for (int i = 0; i < COPIES_PER_ROUND; i++) {
        copy.run();
      }
      CudaStreams.await(stream);
      rounds[round] = (System.nanoTime() - start) / 1e9 / COPIES_PER_ROUND;
    }
    Arrays.sort(rounds);
    return rounds[ROUNDS / 2];
  }
}
