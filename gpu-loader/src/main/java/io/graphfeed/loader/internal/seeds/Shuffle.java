package io.graphfeed.loader.internal.seeds;

import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.util.Sizes;

/**
 * A keyed permutation that is computed per index, so an epoch's order is never stored: a Feistel
 * network, applied again while its result is out of range. {@code random.cuh} repeats it.
 */
public final class Shuffle {
  private static final int ROUNDS = 8;
  // A network over very few values reaches few of their orders.
  private static final int MIN_HALF_BITS = 3;

  private Shuffle() {}

  public static int halfBits(long size) {
    return Math.max(MIN_HALF_BITS, (Sizes.bitsFor(size - 1) + 1) / 2);
  }

  /** The item at {@code index} in the key's order of {@code size} items. */
  public static long item(long key, long size, long index) {
    int halfBits = halfBits(size);
    long mask = (1L << halfBits) - 1;
    long value = index;
    do {
      long left = value >>> halfBits;
      long right = value & mask;
      for (long round = 0; round < ROUNDS; round++) {
        long mixed = left ^ (Hash.at(key, (round << 32) | right) & mask);
        left = right;
        right = mixed;
      }
      value = (left << halfBits) | right;
    } while (value >= size);
    return value;
  }
}
