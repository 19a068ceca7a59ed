package io.graphfeed.loader.internal.sample.neighbor;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Hash;

/**
 * Chooses a node's edges uniformly without replacement, by Floyd's algorithm: draw j is uniform
 * over the first {@code degree - take + j + 1} edges, and yields the last of those if it hits an
 * edge that is already chosen.
 */
final class UniformDraws {
  private static final int FILTER_WORDS = 1024;

  // A bit per offset, modulo its size: exact for most columns, and a filter for longer ones.
  private final long[] filter = new long[FILTER_WORDS];

  /** Each draw is uniform over all the edges. */
  static void chooseWithReplacement(long key, long begin, long degree, int take, long out) {
    for (int j = 0; j < take; j++) {
      Memory.putLong(out, j, begin + Hash.below(Hash.at(key, j), degree));
    }
  }

  /** Writes {@code take} positions as int64, where {@code 0 < take < degree}. */
  void choose(long key, long begin, long degree, int take, long out) {
    if (degree <= Long.SIZE) {
      chooseFromShort(key, begin, degree - take, take, out);
    } else {
      chooseFromLong(key, begin, degree - take, take, out);
    }
  }

  // Hits are common in a short column, so they are handled without a branch.
  private static void chooseFromShort(long key, long begin, long skipped, int take, long out) {
    long chosen = 0;
    for (int j = 0; j < take; j++) {
      long last = skipped + j;
      long drawn = Hash.below(Hash.at(key, j), last + 1);
      long offset = drawn + ((last - drawn) & -((chosen >>> drawn) & 1));
      chosen |= 1L << offset;
      Memory.putLong(out, j, begin + offset);
    }
  }

  private void chooseFromLong(long key, long begin, long skipped, int take, long out) {
    boolean exact = skipped + take <= FILTER_WORDS * Long.SIZE;
    for (int j = 0; j < take; j++) {
      long offset = Hash.below(Hash.at(key, j), skipped + j + 1);
      if (((filter[word(offset)] >>> offset) & 1) != 0
          && (exact || contains(out, j, begin + offset))) {
        offset = skipped + j;
      }
      filter[word(offset)] |= 1L << offset;
      Memory.putLong(out, j, begin + offset);
    }
    for (int j = 0; j < take; j++) {
      filter[word(Memory.getLong(out, j) - begin)] = 0;
    }
  }

  private static int word(long offset) {
    return (int) (offset >>> 6) & (FILTER_WORDS - 1);
  }

  private static boolean contains(long positions, int count, long position) {
    for (int i = 0; i < count; i++) {
      if (Memory.getLong(positions, i) == position) {
        return true;
      }
    }
    return false;
  }
}
