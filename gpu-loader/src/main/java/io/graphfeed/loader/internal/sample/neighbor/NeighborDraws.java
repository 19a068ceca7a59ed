package io.graphfeed.loader.internal.sample.neighbor;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.loader.internal.sample.BatchKeys;
import io.graphfeed.loader.internal.sample.InEdgeDraws;
import io.graphfeed.loader.internal.sample.Segments;
import io.graphfeed.loader.internal.sample.ranked.RankedSampling;

/**
 * Draws a node's in-edges uniformly on the CPU. Without replacement it uses Floyd's algorithm: draw
 * j is uniform over the first {@code degree - take + j + 1} edges, and yields the last of those if
 * it hits an edge that is already chosen.
 */
final class NeighborDraws extends InEdgeDraws {
  private static final int FILTER_WORDS = 1024;

  // A bit per offset, modulo its size: exact for most columns, and a filter for longer ones.
  private final long[] filter = new long[FILTER_WORDS];
  private final InEdgeDraws withExclusions;

  NeighborDraws(Segments segments) {
    super(segments);
    withExclusions = RankedSampling.BY_EDGE.onHost(segments);
  }

  @Override
  public long startHop(BatchKeys keys, int hop) {
    if (segments.excluded != null) {
      withExclusions.startHop(keys, hop);
    }
    return super.startHop(keys, hop);
  }

  @Override
  public int drawAtRandom(int segment, int take, long out) {
    if (segments.hasExclusions(segment)) {
      return withExclusions.drawAtRandom(segment, take, out);
    }
    long key = segments.key(segment);
    long begin = segments.begin(segment);
    long degree = segments.degree(segment);
    if (replace) {
      for (int j = 0; j < take; j++) {
        Memory.putLong(out, j, begin + Hash.below(Hash.at(key, j), degree));
      }
    } else if (degree <= Long.SIZE) {
      chooseFromShort(key, begin, degree - take, take, out);
    } else {
      chooseFromLong(key, begin, degree - take, take, out);
    }
    return take;
  }

  // Hits are common in a short column, so they are handled without a branch.
  private static void chooseFromShort(long key, long begin, long skipped, int take, long out) {
    long chosen = 0;
    for (int j = 0; j < take; j++) {
      long last = skipped + j;
      long drawn = Hash.below(Hash.at(key, j), last + 1);
      long oneIfChosen = (chosen >>> drawn) & 1;
      long offset = drawn + ((last - drawn) & -oneIfChosen);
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

  private static boolean contains(long edges, int count, long edge) {
    for (int i = 0; i < count; i++) {
      if (Memory.getLong(edges, i) == edge) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() {
    withExclusions.close();
  }
}
