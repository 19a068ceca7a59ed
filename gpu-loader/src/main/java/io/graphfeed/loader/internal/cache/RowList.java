package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.internal.memory.Memory;

/** A reusable view of the rows that a batch wants from one feature group. It does not own them. */
public final class RowList {
  /** Whether no row is ever listed twice. */
  public final boolean distinct;

  private long address;
  private boolean wide;
  private int count;

  public RowList(boolean distinct) {
    this.distinct = distinct;
  }

  /** The rows are int64 if {@code wide}, and otherwise int32. */
  public RowList view(long address, boolean wide, int count) {
    this.address = address;
    this.wide = wide;
    this.count = count;
    return this;
  }

  public long address() {
    return address;
  }

  public boolean wide() {
    return wide;
  }

  public int count() {
    return count;
  }

  public long row(int index) {
    return Memory.getIndex(address, index, wide);
  }
}
