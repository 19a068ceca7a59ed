package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Sizes;

/** Finds the first occurrence of each row of a list, in memory that follows the list's length. */
public final class DistinctRows implements AutoCloseable {
  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  private final HostBuffer scratch = new HostBuffer(0);
  private final RowList firsts = new RowList(true);
  private long places;

  /** Each row once, in order of first occurrence. The result holds until the next call. */
  public RowList of(RowList rows) {
    if (rows.distinct) {
      return rows;
    }
    long listed = rows.count();
    int bits = Sizes.bitsFor(listed) + 1;
    long cells = 1L << bits;
    long found = scratch.reserve((Long.BYTES + Integer.BYTES) * listed + Integer.BYTES * cells, 0);
    places = found + Long.BYTES * listed;
    // A cell has a place among the first occurrences plus one, or else zero.
    long table = places + Integer.BYTES * listed;
    Memory.fill(table, Integer.BYTES * cells, (byte) 0);
    int count = 0;
    for (int i = 0; i < listed; i++) {
      long row = rows.row(i);
      long cell = (row * SCATTER) >>> (Long.SIZE - bits);
      int place = Memory.getInt(table, cell) - 1;
      while (place >= 0 && Memory.getLong(found, place) != row) {
        cell = (cell + 1) & (cells - 1);
        place = Memory.getInt(table, cell) - 1;
      }
      Memory.putInt(places, i, place < 0 ? count : ~place);
      if (place < 0) {
        Memory.putLong(found, count++, row);
        Memory.putInt(table, cell, count);
      }
    }
    return firsts.view(found, true, count);
  }

  /**
   * Where an entry of the last list with repeats is in the result; for a repeat, {@code ~} that.
   */
  public int placeOf(int index) {
    return Memory.getInt(places, index);
  }

  @Override
  public void close() {
    scratch.close();
  }
}
