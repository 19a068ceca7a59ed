package io.graphfeed.loader.internal.graph;

import io.graphfeed.dataset.internal.memory.Memory;

/** A stable sort of int64 outside the heap, by keys that are small enough to count. */
public final class CountingSort {
  private CountingSort() {}

  /**
   * Writes the items to {@code sorted} in order of key. All the arrays are of int64.
   *
   * @param items indexes into {@code keys}
   * @param ends an element for each possible key, which gets the end of that key's items
   */
  public static void sort(
      long items, long count, long keys, long keyCount, long ends, long sorted) {
    Memory.fill(ends, Long.BYTES * keyCount, (byte) 0);
    for (long i = 0; i < count; i++) {
      long key = Memory.getLong(keys, Memory.getLong(items, i));
      Memory.putLong(ends, key, Memory.getLong(ends, key) + 1);
    }
    for (long key = 0, start = 0; key < keyCount; key++) {
      long size = Memory.getLong(ends, key);
      Memory.putLong(ends, key, start);
      start += size;
    }
    for (long i = 0; i < count; i++) {
      long item = Memory.getLong(items, i);
      long key = Memory.getLong(keys, item);
      long place = Memory.getLong(ends, key);
      Memory.putLong(ends, key, place + 1);
      Memory.putLong(sorted, place, item);
    }
  }
}
