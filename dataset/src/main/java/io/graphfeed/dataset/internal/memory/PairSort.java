package io.graphfeed.dataset.internal.memory;

import io.graphfeed.dataset.internal.util.Hash;

/**
 * Sorts two int64 arrays off the heap, in step and in place: by key, and then by the other's
 * values, which are distinct.
 *
 * @param keys the address of the first key
 * @param values the address of the first value
 */
public record PairSort(long keys, long values) {
  private static final int SHORT_RANGE = 24;

  public void sort(long from, long to) {
    long next = from + 1;
    while (next < to && precedes(next - 1, next)) {
      next++;
    }
    if (next < to) {
      quicksort(from, to);
    }
  }

  private void quicksort(long from, long to) {
    long low = from;
    long high = to;
    while (high - low > SHORT_RANGE) {
      long pivot = partition(low, high);
      // Only the shorter side recurses, which bounds the depth.
      if (pivot - low < high - pivot) {
        quicksort(low, pivot);
        low = pivot + 1;
      } else {
        quicksort(pivot + 1, high);
        high = pivot;
      }
    }
    for (long next = low + 1; next < high; next++) {
      for (long at = next; at > low && precedes(at, at - 1); at--) {
        swap(at, at - 1);
      }
    }
  }

  private long partition(long from, long to) {
    long last = to - 1;
    swap(from + Hash.below(Hash.at(from, to), to - from), last);
    long pivot = from;
    for (long at = from; at < last; at++) {
      if (precedes(at, last)) {
        swap(at, pivot++);
      }
    }
    swap(pivot, last);
    return pivot;
  }

  private boolean precedes(long a, long b) {
    long first = Memory.getLong(keys, a);
    long second = Memory.getLong(keys, b);
    return first != second ? first < second : Memory.getLong(values, a) < Memory.getLong(values, b);
  }

  private void swap(long a, long b) {
    swap(keys, a, b);
    swap(values, a, b);
  }

  private static void swap(long array, long a, long b) {
    long kept = Memory.getLong(array, a);
    Memory.putLong(array, a, Memory.getLong(array, b));
    Memory.putLong(array, b, kept);
  }
}
