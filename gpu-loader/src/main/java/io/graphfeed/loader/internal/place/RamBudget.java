package io.graphfeed.loader.internal.place;

import com.sun.management.OperatingSystemMXBean;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.internal.BatchRecipe;
import java.lang.management.ManagementFactory;

/** The RAM that a dataset's arrays and caches may take, unless the user says. */
final class RamBudget {
  private RamBudget() {}

  /**
   * The container's limit, or the machine's RAM, less the heap and the loader's batches. A heap's
   * maximum is seldom reached, nor a batch's worst case, so an eighth is always left.
   */
  static long of(BatchRecipe recipe, int batches) {
    long limit =
        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    double nodes = recipe.maxSeeds();
    for (int hop = 0; hop < recipe.hops(); hop++) {
      nodes = Math.min((double) recipe.dataset().nodeCount(), nodes * (1 + recipe.fanout(hop)));
    }
    long rowBytes = recipe.features().stream().mapToLong(StoredArray::rowBytes).sum();
    long batchBytes = (long) Math.min(limit / 2.0, batches * nodes * rowBytes);
    long heap = Math.max(limit / 4, Runtime.getRuntime().maxMemory());
    return Math.max(limit / 8, limit - heap - batchBytes);
  }
}
