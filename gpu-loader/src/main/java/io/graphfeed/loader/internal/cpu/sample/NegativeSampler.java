package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.HeldOutEdgeTable;
import io.graphfeed.loader.internal.sample.BatchKeys;
import io.graphfeed.loader.internal.sample.MappedGraph;
import io.graphfeed.loader.internal.seeds.SeedPlan;

/** The negatives of a seed edge, drawn or looked up. {@code seeds.cu} repeats it. */
final class NegativeSampler {
  private static final long NEGATIVES_STREAM = -1;

  private final SeedPlan plan;
  private final MappedGraph sources;
  private final boolean sortedSources;

  NegativeSampler(BatchRecipe recipe, MappedGraph sources) {
    this.plan = recipe.plan.seeds;
    this.sources = sources;
    sortedSources = recipe.plan.sortedSources();
  }

  /** Writes their global numbers as int64. */
  void fill(
      BatchKeys ticket, int seed, long item, long source, long destination, long time, long out) {
    SeedPlan.Run run = plan.runs.get(plan.runOf(item));
    long key =
        plan.fixedNegatives
            ? Hash.at(ticket.fixedKey, item)
            : Hash.at(Hash.at(ticket.sampleKey, NEGATIVES_STREAM), seed);
    for (int j = 0; j < plan.negatives; j++) {
      long row =
          sources.negatives != null
              ? MappedGraph.idBelow(
                  sources.negatives, item * plan.negatives + j, run.destinationCount())
              : draw(Hash.at(key, j), run, source, destination, time);
      if (row < 0) {
        throw plan.noNegative(item);
      }
      Memory.putLong(out, j, run.destinationOffset() + row);
    }
  }

  /** A row of the destination's type, or -1 if none will do. */
  private long draw(long key, SeedPlan.Run run, long source, long destination, long time) {
    long rows = run.destinationCount();
    long row = 0;
    for (long attempt = 0; attempt < SeedPlan.NEGATIVE_ATTEMPTS + rows; attempt++) {
      row =
          attempt < SeedPlan.NEGATIVE_ATTEMPTS
              ? drawExisting(Hash.at(key, attempt), run, time)
              : (row + 1) % rows;
      long node = run.destinationOffset() + row;
      if (node != source
          && !isLater(node, time)
          && (!plan.avoidsTrueEdges
              || (node != destination && !isTrue(run.type(), source, node)))) {
        return row;
      }
    }
    return -1;
  }

  /** Uniform over the rows that exist at a time, if any does. Most draws need no search. */
  private long drawExisting(long hash, SeedPlan.Run run, long time) {
    long first = run.destinationOffset();
    long row = Hash.below(hash, run.destinationCount());
    if (!isLater(first + row, time)) {
      return row;
    }
    long existing = 0;
    for (long later = run.destinationCount(); existing < later; ) {
      long middle = (existing + later) >>> 1;
      if (isLater(first + Memory.getLong(sources.rowsByTime, first + middle), time)) {
        later = middle;
      } else {
        existing = middle + 1;
      }
    }
    return Memory.getLong(sources.rowsByTime, first + Hash.below(Hash.at(hash, 0), existing));
  }

  private boolean isLater(long node, long time) {
    return sources.nodeTimes != 0 && Memory.getLong(sources.nodeTimes, node) > time;
  }

  private boolean isTrue(int type, long source, long destination) {
    if (sources.heldOut != null
        && HeldOutEdgeTable.contains(sources.heldOut, type, source, destination)) {
      return true;
    }
    long begin = sources.offset(destination);
    long end = sources.offset(destination + 1);
    MappedGraph.checkInRange(sources.indptr, sources.checkColumn(begin, end));
    if (sources.types != null) {
      begin = sources.firstOfType(begin, end, type);
      end = sources.firstOfType(begin, end, type + 1);
    }
    if (sortedSources) {
      begin = sources.firstOfSource(begin, end, source);
      end = Math.min(end, begin + 1);
    }
    while (begin < end && sources.source(begin) != source) {
      begin++;
    }
    return begin < end;
  }
}
