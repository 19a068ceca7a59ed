package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.cache.RowList;
import java.util.Arrays;

/**
 * Rows sorted by partition, each with an int32 as its place. Every list is first counted, and then
 * added.
 */
final class PartitionedRows implements AutoCloseable {
  /** The place that stands for each row's index in its list. */
  static final int INDEX = -1;

  private final RowPartitions partitions;
  private final HostBuffer memory = new HostBuffer(0);
  private final long[] starts;
  private final long[] next;
  private final RowList repeating = new RowList(false);
  private final RowList distinct = new RowList(true);
  private long places;

  PartitionedRows(RowPartitions partitions) {
    this.partitions = partitions;
    starts = new long[partitions.count() + 2];
    next = new long[partitions.count() + 1];
  }

  void clear() {
    Arrays.fill(next, 0);
  }

  void count(RowList rows) {
    for (int i = 0; i < rows.count(); i++) {
      next[partitions.of(rows.row(i))]++;
    }
  }

  /** Ends the counting. */
  void makeRoom() {
    for (int partition = 0; partition < next.length; partition++) {
      starts[partition + 1] = starts[partition] + next[partition];
      next[partition] = starts[partition];
    }
    long total = starts[next.length];
    places = memory.reserve((Long.BYTES + Integer.BYTES) * total, 0) + Long.BYTES * total;
  }

  void add(RowList rows, int place) {
    long numbers = memory.address();
    for (int i = 0; i < rows.count(); i++) {
      long row = rows.row(i);
      long at = next[partitions.of(row)]++;
      Memory.putLong(numbers, at, partitions.numberInPartition(row));
      Memory.putInt(places, at, place == INDEX ? i : place);
    }
  }

  /** The view holds until the next call. */
  RowList in(int partition, boolean withoutRepeats) {
    long start = starts[partition];
    return (withoutRepeats ? distinct : repeating)
        .view(
            memory.address() + Long.BYTES * start,
            true,
            Math.toIntExact(starts[partition + 1] - start))
        .placedAt(places + Integer.BYTES * start);
  }

  /** Frees its memory. It can still be used again. */
  @Override
  public void close() {
    memory.close();
  }
}
