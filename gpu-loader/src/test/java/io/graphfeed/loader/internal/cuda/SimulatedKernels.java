package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.GatherKernel;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.driver.Kernels;
import java.io.File;
import java.io.IOException;
import java.util.Random;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * The process of {@link SimulatedKernelsTest}. It prints the sizes of some grids, and the sectors
 * that a gather of scattered rows of each given size touches, as a percentage of the fewest.
 */
final class SimulatedKernels {
  private static final int ROWS = 128;
  // In rows. No two chosen rows share a sector.
  private static final int SPACING = 16;
  private static final int SECTOR_BYTES = 32;

  private SimulatedKernels() {}

  public static void main(String[] arguments) throws IOException {
    try (Gpu gpu = Gpu.open(0);
        Gpu.Entered unused = gpu.enter()) {
      Kernels kernels = gpu.kernels();
      System.out.println("few " + kernels.blocks(257, 8, "pick_items"));
      System.out.println("many " + kernels.blocks(1 << 30, 8, "pick_items"));
      System.out.println("limited " + kernels.blocks(1 << 30, 3, "gather_16"));
      for (String size : arguments[1].split(" ", -1)) {
        gather(gpu, Integer.parseInt(size), false);
        gather(gpu, Integer.parseInt(size), true);
      }
    }
  }

  private static void gather(Gpu gpu, long rowBytes, boolean pinned) throws IOException {
    try (Scope scope = new Scope()) {
      long bytes = SPACING * ROWS * rowBytes;
      GpuMemory source =
          scope.own(pinned ? GpuMemory.pinned(gpu, bytes) : GpuMemory.onDevice(gpu, bytes, "rows"));
      GpuMemory target = scope.own(GpuMemory.onDevice(gpu, ROWS * rowBytes, "a batch"));
      GpuMemory rows = scope.own(GpuMemory.pinned(gpu, Long.BYTES * (ROWS + 1)));
      GpuMemory places = scope.own(GpuMemory.pinned(gpu, Integer.BYTES * ROWS));
      long least = Sizes.ceilDiv(ROWS * rowBytes, SECTOR_BYTES);
      Random random = new Random(rowBytes);
      for (int i = 0; i < ROWS; i++) {
        long row = (long) SPACING * i + random.nextInt(SPACING / 2);
        Memory.putLong(rows.hostAddress(), i, row);
        Memory.putInt(places.hostAddress(), i, i);
        least += Sizes.ceilDiv((row + 1) * rowBytes, SECTOR_BYTES) - row * rowBytes / SECTOR_BYTES;
      }
      Memory.putLong(rows.hostAddress(), ROWS, ROWS);
      CUstream stream = CudaStreams.stream(gpu, scope, false);
      GatherKernel copy =
          new GatherKernel(gpu, rows.address() + Long.BYTES * ROWS, ROWS)
              .fromRows(rows.address())
              .toSlots(places.address());
      Runnable launch = () -> copy.queue(source, target, rowBytes, stream);

      long all = sectors(launch, stream);
      // With every row left out, it reads just its lists.
      Memory.fill(places.hostAddress(), Integer.BYTES * ROWS, (byte) -1);
      long percent = Sizes.ceilDiv(100 * (all - sectors(launch, stream)), least);
      System.out.println((pinned ? "pinned-" : "gpu-") + rowBytes + " " + percent);
    }
  }

  private static long sectors(Runnable launch, CUstream stream) throws IOException {
    JCudaDriver.cuProfilerStart();
    launch.run();
    check(JCudaDriver.cuStreamSynchronize(stream), "cuStreamSynchronize");
    JCudaDriver.cuProfilerStop();
    File stats = new File(System.getenv("CUDASIM_STATS"));
    return new ObjectMapper().readTree(stats).findValue("sectors").asLong();
  }
}
