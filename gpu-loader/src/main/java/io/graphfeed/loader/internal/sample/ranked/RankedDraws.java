package io.graphfeed.loader.internal.sample.ranked;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.sample.BatchKeys;
import io.graphfeed.loader.internal.sample.Eligibility;
import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.SegmentKeys;
import io.graphfeed.loader.internal.sample.Segments;

/**
 * Chooses the eligible edges with the smallest ranks, for LABOR, weights and exclusion. The ranks'
 * distribution is known, so one pass keeps the few edges under a limit that almost always admits
 * enough, and only those are compared.
 */
public final class RankedDraws implements AutoCloseable {
  // A candidate is its rank above its offset in the segment, so no two are equal.
  private static final int OFFSET_BITS = 31;
  private static final long MAX_OFFSET = (1L << OFFSET_BITS) - 1;

  // Parallel edges can bring any number of candidates, so past this many extra they are thinned.
  private static final int SPARE = 256;

  private final Segments segments;
  private final SegmentKeys keys;
  private final Eligibility eligibility;
  private final EdgePriorities ranks;
  private final PriorityWindow window;
  private final HostBuffer candidates = new HostBuffer(0);

  public RankedDraws(HopPlan plan, Eligibility eligibility, SegmentKeys keys) {
    this.segments = eligibility.segments();
    this.keys = keys;
    this.eligibility = eligibility;
    ranks = new EdgePriorities(plan, eligibility.sources());
    window = new PriorityWindow(ranks, segments, keys, eligibility.sources());
  }

  public void startHop(BatchKeys ticket, int hop) {
    ranks.startHop(ticket, hop);
    window.startHop();
  }

  // Only a file that changed under the mapping has a longer segment.
  private int lengthOf(int segment) {
    return (int) Math.min(segments.degree(segment), HopPlan.MAX_RANKED_DEGREE);
  }

  /** Writes up to {@code take} edges as int64, and returns how many. Segments come in order. */
  public int choose(int segment, long node, int take, long out) {
    int length = lengthOf(segment);
    long list = candidates.reserve(8 * (2L * take + SPARE + Long.SIZE), 0);
    int count = 0;
    int head = Math.min(Long.SIZE, length);
    // Two standard deviations to spare: few segments need a second pass.
    long expected = take + (long) (2 * Math.sqrt(take)) + 2;
    for (long limit = 0; count < take && limit < ranks.highestLimit(); expected *= 2) {
      limit = ranks.limitFor(expected, length, window.locate(segment, 0, head), head);
      count = collect(segment, node, take, limit, list);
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
  private int collect(int segment, long node, int take, long limit, long list) {
    int[] values = ranks.values;
    int length = lengthOf(segment);
    boolean hides = segments.hidesEdges(segment);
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
        if (!hides || !eligibility.hides(segment, node, segments.begin(segment) + from + i)) {
          Memory.putLong(list, count++, candidate(values[at + i], from + i));
        }
      }
    }
    return count;
  }

  private static long candidate(int rank, int offset) {
    return (Integer.toUnsignedLong(rank) << OFFSET_BITS) | offset;
  }

  private static long markUnder(int[] values, int at, int size, long limit) {
    long marks = 0;
    for (int i = at + size - 1; i >= at; i--) {
      marks = 2 * marks + SmallestValues.isUnder(Integer.toUnsignedLong(values[i]), limit);
    }
    return marks;
  }

  /** With replacement: writes the smallest of each round, or nothing if no edge is eligible. */
  public int chooseInRounds(int segment, long node, int rounds, long out) {
    int length = lengthOf(segment);
    long begin = segments.begin(segment);
    long key = keys.of(segment);
    long none = (ranks.highestLimit() << OFFSET_BITS) - 1;
    for (int round = 0; round < rounds; round++) {
      Memory.putLong(out, round, none);
    }
    for (int from = 0, size; from < length; from += size) {
      size = Math.min(EdgePriorities.SIZE, length - from);
      ranks.load(begin, from, size, key, 0);
      for (int round = 0; round < rounds; round++) {
        ranks.computeRound(round, key, from, size);
        Memory.putLong(out, round, smallest(segment, node, from, size, Memory.getLong(out, round)));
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

  private long smallest(int segment, long node, int from, int size, long earlier) {
    boolean hides = segments.hidesEdges(segment);
    long best = earlier;
    for (int i = 0; i < size; i++) {
      long gain = candidate(ranks.values[i], from + i) - best;
      if (!hides
          || gain >= 0
          || !eligibility.hides(segment, node, segments.begin(segment) + from + i)) {
        best += gain & (gain >> 63);
      }
    }
    return best;
  }

  @Override
  public void close() {
    candidates.close();
  }
}
