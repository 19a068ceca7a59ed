package io.graphfeed.loader.internal.sample.ranked;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Branchless;
import io.graphfeed.loader.internal.sample.BatchKeys;
import io.graphfeed.loader.internal.sample.InEdgeDraws;
import io.graphfeed.loader.internal.sample.Segments;

/**
 * Draws the eligible edges with the smallest priorities on the CPU. Their distribution is known, so
 * one pass keeps the few edges under a limit that almost always admits enough, and only those are
 * compared.
 */
final class RankedDraws extends InEdgeDraws {
  // A candidate is its priority above its offset in the segment, so no two are equal.
  private static final int OFFSET_BITS = 31;
  private static final long MAX_OFFSET = (1L << OFFSET_BITS) - 1;

  // Parallel edges can bring any number of candidates, so past this many extra they are thinned.
  private static final int SPARE = 256;

  private final EdgePriorities priorities;
  private final PriorityWindow window;
  private final HostBuffer candidates = new HostBuffer(0);

  RankedDraws(Segments segments, boolean bySource) {
    super(segments);
    boolean all = bySource || segments.plan.options.weighted;
    priorities = new EdgePriorities(segments.plan, segments.graph, bySource);
    window =
        new PriorityWindow(
            priorities,
            segments,
            segment -> (all || segments.hasExclusions(segment)) && isRandom(segment));
  }

  @Override
  public long startHop(BatchKeys keys, int hop) {
    priorities.startHop(keys, hop);
    window.startHop();
    return super.startHop(keys, hop);
  }

  @Override
  public int drawAtRandom(int segment, int take, long out) {
    return replace ? chooseInRounds(segment, take, out) : choose(segment, take, out);
  }

  // Only a file that changed under the mapping has a longer segment.
  private int lengthOf(int segment) {
    return (int) Math.min(segments.degree(segment), RankedSampling.MAX_DEGREE);
  }

  private int choose(int segment, int take, long out) {
    int length = lengthOf(segment);
    long list = candidates.reserve(8 * (2L * take + SPARE + Long.SIZE), 0);
    int count = 0;
    int head = Math.min(Long.SIZE, length);
    // Two standard deviations to spare: few segments need a second pass.
    long expected = take + (long) (2 * Math.sqrt(take)) + 2;
    for (long limit = 0; count < take && limit < priorities.highestLimit(); expected *= 2) {
      limit = priorities.limitFor(expected, length, window.locate(segment, 0, head), head);
      count = collect(segment, take, limit, list);
    }
    window.skip(segments.degree(segment));
    if (count > take) {
      SmallestValues.keep(list, count, take);
      count = take;
    }
    long begin = segments.begin(segment);
    for (int j = 0; j < count; j++) {
      Memory.putLong(out, j, begin + (Memory.getLong(list, j) & MAX_OFFSET));
    }
    return count;
  }

  /** Lists the candidates under the limit, or at least the smallest, and returns how many. */
  private int collect(int segment, int take, long limit, long list) {
    int[] values = priorities.values;
    int length = lengthOf(segment);
    boolean filters = segments.hasExclusions(segment);
    int count = 0;
    for (int from = 0, size; from < length; from += size) {
      if (count - take > take + SPARE) {
        SmallestValues.keep(list, count, take);
        count = take;
      }
      size = Math.min(Long.SIZE, length - from);
      int at = window.locate(segment, from, size);
      for (long marks = markUnder(values, at, size, limit); marks != 0; marks &= marks - 1) {
        int i = Long.numberOfTrailingZeros(marks);
        if (!filters || !segments.excludes(segment, segments.begin(segment) + from + i)) {
          Memory.putLong(list, count++, candidate(values[at + i], from + i));
        }
      }
    }
    return count;
  }

  private static long candidate(int priority, int offset) {
    return (Integer.toUnsignedLong(priority) << OFFSET_BITS) | offset;
  }

  /** Sets bit i if priority {@code at + i} is under the limit. */
  private static long markUnder(int[] values, int at, int size, long limit) {
    long marks = 0;
    for (int i = at + size - 1; i >= at; i--) {
      marks = 2 * marks + Branchless.oneIfLess(Integer.toUnsignedLong(values[i]), limit);
    }
    return marks;
  }

  /** With replacement: writes the smallest of each round, or nothing if no edge is eligible. */
  private int chooseInRounds(int segment, int rounds, long out) {
    int length = lengthOf(segment);
    long begin = segments.begin(segment);
    long key = segments.key(segment);
    long none = (priorities.highestLimit() << OFFSET_BITS) - 1;
    for (int round = 0; round < rounds; round++) {
      Memory.putLong(out, round, none);
    }
    for (int from = 0, size; from < length; from += size) {
      size = Math.min(EdgePriorities.SIZE, length - from);
      priorities.load(begin, from, size, key, 0);
      for (int round = 0; round < rounds; round++) {
        priorities.computeRound(round, key, from, size);
        Memory.putLong(out, round, smallest(segment, from, size, Memory.getLong(out, round)));
      }
    }
    if (Memory.getLong(out, 0) == none) {
      return 0;
    }
    for (int round = 0; round < rounds; round++) {
      Memory.putLong(out, round, begin + (Memory.getLong(out, round) & MAX_OFFSET));
    }
    return rounds;
  }

  private long smallest(int segment, int from, int size, long earlier) {
    boolean filters = segments.hasExclusions(segment);
    long best = earlier;
    for (int i = 0; i < size; i++) {
      long next = candidate(priorities.values[i], from + i);
      if (!filters
          || next >= best
          || !segments.excludes(segment, segments.begin(segment) + from + i)) {
        best = Branchless.min(next, best);
      }
    }
    return best;
  }

  @Override
  public void close() {
    candidates.close();
  }
}
