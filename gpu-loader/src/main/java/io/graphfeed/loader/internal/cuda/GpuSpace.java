package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.Driver.check;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * Takes GPU memory back from what was placed automatically, when something else must have it. That
 * changes addresses, so every {@link Replay} is launched under this object's lock, and is recorded
 * again after a move.
 */
final class GpuSpace {
  /** Only ever captured, and only under the lock. */
  final CUstream recording;

  private final Gpu gpu;
  private final List<BooleanSupplier> shrinkers = new CopyOnWriteArrayList<>();
  private long moves;

  GpuSpace(Gpu gpu, CUstream recording) {
    this.gpu = gpu;
    this.recording = recording;
  }

  /**
   * Offers memory until the result is closed. The newest offer is taken first.
   *
   * @param shrink frees some of it through {@link #move}, or returns false
   */
  AutoCloseable offer(BooleanSupplier shrink) {
    shrinkers.add(0, shrink);
    return () -> shrinkers.remove(shrink);
  }

  /** Memory that is needed, at the cost of what was offered. The caller holds no cache's lock. */
  GpuMemory demand(long bytes, String what) {
    while (true) {
      try {
        return GpuMemory.onDevice(gpu, bytes, what);
      } catch (GpuMemoryException e) {
        if (shrinkers.stream().noneMatch(BooleanSupplier::getAsBoolean)) {
          throw e;
        }
      }
    }
  }

  /** Changes addresses while the GPU is idle. */
  synchronized void move(Runnable change) {
    check(JCudaDriver.cuCtxSynchronize(), "cuCtxSynchronize");
    moves++;
    change.run();
  }

  synchronized long moves() {
    return moves;
  }
}
