package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Sizes;

/** Removes the repeats from a list of rows, with a hash table as long as the list. */
public final class DistinctRows implements AutoCloseable {
  private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

  private final HostBuffer scratch = new HostBuffer(0);
  private final RowList firsts = new RowList(true);
  private long indexes;

  /** Each row once, in order of first occurrence. The result holds until the next call. */
  public RowList of(RowList rows) {
    if (rows.distinct) {
      return rows;
    }
    long listed = rows.count();
    int bits = Sizes.bitsFor(listed) + 1;
    long buckets = 1L << bits;
    long found =
        scratch.reserve((Long.BYTES + Integer.BYTES) * listed + Integer.BYTES * buckets, 0);
    indexes = found + Long.BYTES * listed;
    // A bucket holds a row's index in the result plus one, or else zero.
    long table = indexes + Integer.BYTES * listed;
    Memory.fill(table, Integer.BYTES * buckets, (byte) 0);
    int count = 0;
    for (int i = 0; i < listed; i++) {
      long row = rows.row(i);
      long bucket = (row * HASH_MULTIPLIER) >>> (Long.SIZE - bits);
      int index = Memory.getInt(table, bucket) - 1;
      while (index >= 0 && Memory.getLong(found, index) != row) {
        bucket = (bucket + 1) & (buckets - 1);
        index = Memory.getInt(table, bucket) - 1;
      }
      Memory.putInt(indexes, i, index < 0 ? count : ~index);
      if (index < 0) {
        Memory.putLong(found, count++, row);
        Memory.putInt(table, bucket, count);
      }
    }
    return firsts.view(found, true, count);
  }

  /** The index in the result of a row of the last list; for a repeat, that index inverted. */
  public int indexOf(int listed) {
    return Memory.getInt(indexes, listed);
  }

  @Override
  public void close() {
    scratch.close();
  }
}
