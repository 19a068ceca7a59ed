package io.graphfeed.loader.spark.internal.table.column;

import io.graphfeed.dataset.internal.util.Sizes;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a table's number of partitions as Spark does for files.
 *
 * @param slots the tasks that the cluster runs at once
 * @param maxBytes the most that one of them is to read
 */
public record Partitioning(int slots, long maxBytes) {
  private static final long WORTH_A_TASK_BYTES = 4 << 20;

  /** The number of partitions, which is the {@code statedPartitions} one if there is one. */
  public int count(@Nullable Integer statedPartitions, long rows, long rowBytes) {
    long bytes = rows * rowBytes;
    long bySize =
        Math.max(
            Sizes.ceilDiv(bytes, maxBytes),
            Math.min(slots, Sizes.ceilDiv(bytes, WORTH_A_TASK_BYTES)));
    return Math.toIntExact(Math.min(rows, statedPartitions != null ? statedPartitions : bySize));
  }
}
