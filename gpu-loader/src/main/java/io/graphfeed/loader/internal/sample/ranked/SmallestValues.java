package io.graphfeed.loader.internal.sample.ranked;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Branchless;

/**
 * Selects the smallest of some distinct, non-negative int64 values, without sorting them.
 *
 * <p>It is branch-free, because comparisons of random priorities are mispredicted.
 */
final class SmallestValues {
  private SmallestValues() {}

  /** Moves the {@code take} smallest values to the front, in their present order. */
  static void keep(long values, int count, int take) {
    if (count <= Long.SIZE) {
      moveToFront(values, markAmongFew(values, count, take));
      return;
    }
    long limit = limitAmongMany(values, count, take);
    for (int i = 0, kept = 0; kept < take; i++) {
      long value = Memory.getLong(values, i);
      Memory.putLong(values, kept, value);
      kept += (int) Branchless.oneIfLess(value, limit);
    }
  }

  private static void moveToFront(long values, long marks) {
    long copied = 0;
    for (long rest = marks; rest != 0; rest &= rest - 1) {
      Memory.putLong(values, copied++, firstMarked(values, rest));
    }
  }

  // Quickselect on bit sets of the values' indexes: those chosen, and those still undecided.
  private static long markAmongFew(long values, int count, int take) {
    long chosen = 0;
    long open = -1L >>> (Long.SIZE - count);
    int wanted = take;
    while (wanted != 0 && wanted != Long.bitCount(open)) {
      long pivot = Long.lowestOneBit(open);
      long others = open ^ pivot;
      long under = markUnder(values, others, firstMarked(values, pivot));
      long allIfPivotIsKept = Branchless.ifLess(Long.bitCount(under), wanted, ~0L);
      chosen |= (under | pivot) & allIfPivotIsKept;
      open = under ^ (others & allIfPivotIsKept);
      wanted = take - Long.bitCount(chosen);
    }
    return wanted == 0 ? chosen : chosen | open;
  }

  private static long markUnder(long values, long marks, long limit) {
    long under = 0;
    for (long rest = marks; rest != 0; rest &= rest - 1) {
      under |= Branchless.ifLess(firstMarked(values, rest), limit, Long.lowestOneBit(rest));
    }
    return under;
  }

  private static long firstMarked(long values, long marks) {
    return Memory.getLong(values, Long.numberOfTrailingZeros(marks));
  }

  /** Finds, bit by bit, a limit with exactly {@code take} values under it. */
  private static long limitAmongMany(long values, int count, int take) {
    long limit = 0;
    for (long bit = 1L << 62; ; bit >>>= 1) {
      long under = 0;
      for (int i = 0; i < count; i++) {
        under += Branchless.oneIfLess(Memory.getLong(values, i), limit | bit);
      }
      if (under <= take) {
        limit |= bit;
      }
      if (under == take) {
        return limit;
      }
    }
  }
}
