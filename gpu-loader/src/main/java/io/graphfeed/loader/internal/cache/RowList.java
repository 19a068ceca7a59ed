package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.internal.memory.Memory;

/**
 * A reusable view of a list of row numbers in off-heap memory, which it does not own. When the rows
 * are copied, each goes to its <em>place</em> in the target, which by default is its index here.
 */
public class RowList {
  /** Whether no row is ever listed twice. */
  public final boolean distinct;

  long address;
  long places;
  int count;
  private boolean wide;

  public RowList(boolean distinct) {
    this.distinct = distinct;
  }

  /** The rows are int64 if {@code wide}, and otherwise int32. */
  public final RowList view(long address, boolean wide, int count) {
    this.address = address;
    this.wide = wide;
    this.count = count;
    return this;
  }

  /** Takes the places from the int32 at this address. */
  public final RowList placedAt(long places) {
    this.places = places;
    return this;
  }

  /** Becomes a view of a part of a list that has places. */
  public final RowList slice(RowList of, int from, int to) {
    long first = of.address + (long) from * (of.wide ? Long.BYTES : Integer.BYTES);
    return view(first, of.wide, to - from).placedAt(of.places + (long) Integer.BYTES * from);
  }

  public final long address() {
    return address;
  }

  public final boolean wide() {
    return wide;
  }

  /** The address of the places, or 0 if the rows become consecutive. */
  public final long places() {
    return places;
  }

  public final int count() {
    return count;
  }

  public final long row(int index) {
    return Memory.getIndex(address, index, wide);
  }

  public final int place(int index) {
    return places == 0 ? index : Memory.getInt(places, index);
  }
}
