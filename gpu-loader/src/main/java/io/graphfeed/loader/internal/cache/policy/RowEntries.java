package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.cache.RowList;

/** What the look-ahead policy knows about each row, in 16 bytes. */
final class RowEntries implements AutoCloseable {
  static final int PREFETCH_ROWS = 256;

  /** The row is among those that this batch reads. */
  static final long LISTED = 1L << 32;

  /** The GPU's cache had the row when it was last wanted. */
  static final long ON_GPU = 1L << 33;

  /** The row was read ahead, and no batch has used it yet. */
  static final long READ_AHEAD = 1L << 34;

  static final int USES_SHIFT = 48;

  final long count;
  private final HostBuffer memory;
  private final long address;

  // Written so that the loads in prefetch() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  RowEntries(long count) {
    this.count = count;
    memory = new HostBuffer(2 * Long.BYTES * count);
    address = memory.address();
  }

  /** From the low end: the row's slot plus one, its flags, and its use count. */
  long state(long row) {
    return Memory.getLong(address, 2 * row);
  }

  void setState(long row, long state) {
    Memory.putLong(address, 2 * row, state);
  }

  // Writes only the low half of the state, so that it need not wait to read the rest.
  void setSlot(long row, int slot) {
    Memory.putInt(address, 4 * row, slot + 1);
  }

  /** The window's bits of the batches that want the row. */
  long wantedBy(long row) {
    return Memory.getLong(address, 2 * row + 1);
  }

  void setWantedBy(long row, long bits) {
    Memory.putLong(address, 2 * row + 1, bits);
  }

  /**
   * Loads the next rows' entries into the processor's cache, since loads wait behind stores that
   * might alias them. Returns the end of the rows that it covered.
   */
  int prefetch(RowList rows, int first) {
    int end = Math.min(rows.count(), first + PREFETCH_ROWS);
    long sum = 0;
    for (int i = first; i < end; i++) {
      sum += state(rows.row(i));
    }
    sink = sum;
    return end;
  }

  @Override
  public void close() {
    memory.close();
  }
}
