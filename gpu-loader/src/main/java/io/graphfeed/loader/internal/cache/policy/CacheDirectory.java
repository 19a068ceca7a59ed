package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.cache.RowSpan;

/**
 * Says which of a feature group's rows hold its slots in a RAM cache. The rows and slots are
 * divided into partitions with a policy each, so that several threads can look batches up at once,
 * each in another partition.
 */
public final class CacheDirectory implements AutoCloseable {
  public static final int MAX_PARTITIONS = 64;
  // A policy with fewer would evict rows that another partition has room for.
  private static final int LEAST_SLOTS = 2048;

  final RowPartitions partitions;
  final EvictionPolicy[] policies;
  final int[] firstSlots;
  final ReadAhead.Limits readAhead;
  final boolean looksAhead;
  private final Scope scope = new Scope();

  /** {@code slots} is 1 or more. The rows of {@code own} always miss, and take no slot. */
  public CacheDirectory(
      CachePolicy kind, long rows, RowSpan own, int slots, ReadAhead.Limits limits) {
    int count = Integer.highestOneBit(Math.max(1, Math.min(MAX_PARTITIONS, slots / LEAST_SLOTS)));
    partitions = new RowPartitions(rows - own.length(), own, Integer.numberOfTrailingZeros(count));
    readAhead = new ReadAhead.Limits(limits.gapRows(), Math.min(slots, limits.mostRows()) / count);
    looksAhead = kind == CachePolicy.LOOKAHEAD && slots < partitions.rows();
    policies = new EvictionPolicy[count];
    firstSlots = new int[count + 1];
    long rowsLeft = partitions.rows();
    for (int partition = 0; partition < count; partition++) {
      long held = partitions.rowsIn(partition);
      double fair = (slots - firstSlots[partition]) * ((double) held / rowsLeft);
      int share = (int) Math.min(held, (long) Math.ceil(fair));
      policies[partition] =
          scope.orClose(() -> scope.own(EvictionPolicy.create(kind, held, share, readAhead)));
      firstSlots[partition + 1] = firstSlots[partition] + share;
      rowsLeft -= held;
    }
  }

  public int partitions() {
    return policies.length;
  }

  public int mostRowsAhead() {
    return looksAhead ? readAhead.mostRows() * policies.length : 0;
  }

  /** Tells a new cache how often each row can be expected. */
  public void expect(RowFrequencies frequencies) {
    for (int i = 0; i < policies.length; i++) {
      int partition = i;
      policies[i].expect(number -> frequencies.of(partitions.row(partition, number)));
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
