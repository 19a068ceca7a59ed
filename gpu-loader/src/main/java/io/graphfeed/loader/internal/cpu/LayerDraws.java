package io.graphfeed.loader.internal.cpu;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.Ticket;

/**
 * LABOR: chooses the edges whose sources have the smallest variates, and lists them in stored
 * order. The variates' distribution is known, so one pass keeps the few edges under a limit that
 * almost always admits enough, and only those are ranked.
 */
final class LayerDraws implements EdgeDraws {
  // An edge's rank is its variate above its offset in the column, so no two are equal.
  private static final int OFFSET_BITS = 31;
  private static final long MAX_OFFSET = (1L << OFFSET_BITS) - 1;
  private static final long ABOVE_ALL = 1L << Integer.SIZE;
  // Parallel edges can bring any number of candidates, so past this many extra they are thinned.
  private static final int SPARE = 256;

  private final BatchRecipe recipe;
  private final Variates variates = new Variates(VariateWindow.SIZE);
  private final VariateWindow window;
  private final HostBuffer candidates = new HostBuffer(0);
  private long expectedCandidates;

  LayerDraws(BatchRecipe recipe, MappedArray indices) {
    this.recipe = recipe;
    this.window = new VariateWindow(variates, indices);
  }

  @Override
  public void startHop(Ticket ticket, int hop, long ranges, int frontier) {
    long fanout = recipe.fanout(hop);
    variates.start(ticket, recipe.variateLayer(hop));
    window.startHop(ranges, frontier, fanout);
    // Two standard deviations to spare: few columns need a second pass.
    expectedCandidates = fanout + (long) (2 * Math.sqrt((double) fanout)) + 2;
  }

  @Override
  public void choose(int entry, long begin, long degree, int take, long out) {
    // Only a file that changed under the mapping has a longer column.
    int length = (int) Math.min(degree, BatchRecipe.MAX_LAYER_DEGREE);
    long ranks = candidates.reserve(8 * (2L * take + SPARE + Long.SIZE), 0);
    int count = 0;
    for (long expected = expectedCandidates; count < take; expected *= 2) {
      long limit = expected < length ? variates.quantile(ABOVE_ALL * expected / length) : ABOVE_ALL;
      count = collect(entry, length, take, limit, ranks);
    }
    window.skip(degree);
    Smallest.keep(ranks, count, take);
    for (int j = 0; j < take; j++) {
      Memory.putLong(out, j, begin + (Memory.getLong(ranks, j) & MAX_OFFSET));
    }
  }

  /** Lists the ranks of edges under the limit, or at least the smallest, and returns how many. */
  private int collect(int entry, int length, int take, long limit, long ranks) {
    int[] values = window.values;
    int count = 0;
    for (int from = 0, size; from < length; from += size) {
      if (count - take > take + SPARE) {
        Smallest.keep(ranks, count, take);
        count = take;
      }
      size = Math.min(Long.SIZE, length - from);
      int at = window.locate(entry, from, size);
      for (long marks = markUnder(values, at, size, limit); marks != 0; marks &= marks - 1) {
        int i = Long.numberOfTrailingZeros(marks);
        long variate = Integer.toUnsignedLong(values[at + i]);
        Memory.putLong(ranks, count++, (variate << OFFSET_BITS) | (from + i));
      }
    }
    return count;
  }

  private static long markUnder(int[] values, int at, int size, long limit) {
    long marks = 0;
    for (int i = at + size - 1; i >= at; i--) {
      marks = 2 * marks + Smallest.isUnder(Integer.toUnsignedLong(values[i]), limit);
    }
    return marks;
  }

  @Override
  public void close() {
    candidates.close();
  }
}
