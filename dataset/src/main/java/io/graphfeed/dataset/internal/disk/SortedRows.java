package io.graphfeed.dataset.internal.disk;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Sizes;
import java.util.Arrays;

/**
 * Radix-sorts the rows that a gather asks for, each with its place in the output, in 24 bytes a
 * pair.
 */
final class SortedRows implements AutoCloseable {
  private static final int DIGIT_BITS = 11;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

  private final HostBuffer scratch = new HostBuffer(0);
  private final int[] starts = new int[1 << DIGIT_BITS];
  private long rows;
  private long places;

  void sort(long givenRows, long givenPlaces, int count, long maxRow) {
    long rowLists = scratch.reserve(24L * count, 0);
    long placeLists = rowLists + 16L * count;
    rows = givenRows;
    places = givenPlaces;
    for (int pass = 0; pass * DIGIT_BITS < Sizes.bitsFor(maxRow); pass++) {
      long half = (long) (pass % 2) * count;
      sortByDigit(pass * DIGIT_BITS, count, rowLists + 8 * half, placeLists + 4 * half);
    }
  }

  private void sortByDigit(int shift, int count, long toRows, long toPlaces) {
    Arrays.fill(starts, 0);
    for (int i = 0; i < count; i++) {
      starts[(int) (row(i) >>> shift) & DIGIT_MASK]++;
    }
    int start = 0;
    for (int digit = 0; digit < starts.length; digit++) {
      int size = starts[digit];
      starts[digit] = start;
      start += size;
    }
    for (int i = 0; i < count; i++) {
      long row = row(i);
      int to = starts[(int) (row >>> shift) & DIGIT_MASK]++;
      Memory.putLong(toRows, to, row);
      Memory.putInt(toPlaces, to, place(i));
    }
    rows = toRows;
    places = toPlaces;
  }

  long row(int index) {
    return Memory.getLong(rows, index);
  }

  int place(int index) {
    return Memory.getInt(places, index);
  }

  @Override
  public void close() {
    scratch.close();
  }
}
