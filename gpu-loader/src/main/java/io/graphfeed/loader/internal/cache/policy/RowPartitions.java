package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.util.Branchless;
import io.graphfeed.loader.internal.cache.RowSpan;

/**
 * Deals a feature group's rows out to the partitions of its cache, in blocks of neighbours. Each
 * partition numbers its own rows from 0.
 *
 * @param rows those that can be cached
 * @param own this host's shard, which is in no partition
 */
record RowPartitions(long rows, RowSpan own, int bits) {
  static final int BLOCK_BITS = 9;
  private static final long BLOCK_MASK = (1L << BLOCK_BITS) - 1;

  int count() {
    return 1 << bits;
  }

  long rowsIn(int partition) {
    long round = 1L << (BLOCK_BITS + bits);
    long inLastRound = rows % round - ((long) partition << BLOCK_BITS);
    return ((rows / round) << BLOCK_BITS) + Math.max(0, Math.min(BLOCK_MASK + 1, inLastRound));
  }

  /** The row's partition, or {@link #count} for one of the host's own. */
  int of(long row) {
    int isOwn = own.count(row);
    return ((int) (withoutOwn(row) >>> BLOCK_BITS) & (count() - 1) & (isOwn - 1)) | (isOwn << bits);
  }

  long numberInPartition(long row) {
    long place = withoutOwn(row);
    return (place >>> (BLOCK_BITS + bits) << BLOCK_BITS) | (place & BLOCK_MASK);
  }

  long row(int partition, long number) {
    long place =
        (((number >>> BLOCK_BITS << bits) | partition) << BLOCK_BITS) | (number & BLOCK_MASK);
    return place + Branchless.ifLess(own.first() - 1, place, own.length());
  }

  private long withoutOwn(long row) {
    return row - Branchless.ifLess(own.end() - 1, row, own.length());
  }
}
