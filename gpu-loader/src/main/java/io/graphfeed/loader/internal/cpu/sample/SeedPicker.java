package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.features.RowGather;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.BatchKeys;
import io.graphfeed.loader.internal.sample.MappedGraph;
import io.graphfeed.loader.internal.seeds.SeedPlan;
import io.graphfeed.loader.internal.seeds.Shuffle;

/** A batch's first stage: its items, their nodes, times and labels, and their negatives. */
public final class SeedPicker implements AutoCloseable {
  private final BatchRecipe recipe;
  private final SeedPlan plan;
  private final MappedGraph sources;
  private final NegativeSampler negatives;
  private final RowList labelRows = new RowList(false);
  private final Scope scope = new Scope();
  private final HostBuffer unsorted = scope.own(new HostBuffer(0));
  private final HostBuffer items = scope.own(new HostBuffer(0));
  private final HostBuffer ids = scope.own(new HostBuffer(0));
  private final int[] nextPlace;

  SeedPicker(BatchRecipe recipe, MappedGraph sources) {
    this.recipe = recipe;
    this.plan = recipe.plan.seeds;
    this.sources = sources;
    negatives = new NegativeSampler(recipe, sources);
    nextPlace = new int[plan.runs.size()];
  }

  /** Returns how many nodes {@link #ids} lists. */
  int pick(HostBatch out) {
    int seeds = out.ticket().seedCount;
    int count = (int) (seeds * plan.nodesPerSeed());
    pickItems(out);
    ids.reserve(8L * count, 0);
    for (int seed = 0; seed < seeds; seed++) {
      loadNodes(out.ticket(), seed);
    }
    long nodes = out.reserve(BatchArray.SEEDS, count, 0);
    for (int i = 0; i < count; i++) {
      Memory.putIndex(nodes, i, sources.wideIds, id(i));
    }
    long times = out.reserve(BatchArray.SEED_TIMES, seeds, 0);
    for (int seed = 0; recipe.plan.time.temporal() && seed < seeds; seed++) {
      Memory.putLong(times, seed, timeOf(item(seed)));
    }
    if (sources.labels != null) {
      long rowBytes = sources.labels.stored().rowBytes();
      long labels = out.reserve(BatchArray.LABELS, seeds, 0);
      labelRows.view(items.address(), true, seeds);
      RowGather.copy(sources.labels.address(), rowBytes, labelRows, null, labels);
    }
    return count;
  }

  private void pickItems(HostBatch out) {
    BatchKeys ticket = out.ticket();
    long chosen = (recipe.plan.sortsSeeds() ? unsorted : items).reserve(8L * ticket.seedCount, 0);
    for (int i = 0; i < ticket.seedCount; i++) {
      long index = (ticket.firstItem + i) % plan.itemCount;
      Memory.putLong(
          chosen,
          i,
          plan.shuffled ? Shuffle.item(ticket.shuffleKey, plan.itemCount, index) : index);
    }
    if (recipe.plan.sortsSeeds()) {
      sortByType(chosen, ticket.seedCount, out.tally());
    }
  }

  private void sortByType(long chosen, int count, long[] tally) {
    int starts = recipe.tally.seedStart(0);
    for (int i = 0; i < count; i++) {
      tally[starts + 1 + plan.runOf(Memory.getLong(chosen, i))]++;
    }
    for (int run = 0; run < nextPlace.length; run++) {
      nextPlace[run] = (int) tally[starts + run];
      tally[starts + run + 1] += tally[starts + run];
    }
    long sorted = items.reserve(8L * count, 0);
    for (int i = 0; i < count; i++) {
      long item = Memory.getLong(chosen, i);
      Memory.putLong(sorted, nextPlace[plan.runOf(item)]++, item);
    }
  }

  private void loadNodes(BatchKeys ticket, int seed) {
    long item = item(seed);
    if (sources.seeds == null) {
      Memory.putLong(ids.address(), seed, item);
      return;
    }
    SeedPlan.Run run = run(seed);
    long source =
        run.sourceOffset()
            + MappedGraph.idBelow(sources.seeds, item * plan.width, run.sourceCount());
    Memory.putLong(ids.address(), (long) seed * plan.width, source);
    if (plan.width == 2) {
      long destination =
          run.destinationOffset()
              + MappedGraph.idBelow(sources.seeds, 2 * item + 1, run.destinationCount());
      Memory.putLong(ids.address(), 2L * seed + 1, destination);
      long first = 2L * ticket.seedCount + (long) seed * plan.negatives;
      long time = sources.nodeTimes == 0 ? Long.MAX_VALUE : timeOf(item);
      negatives.fill(ticket, seed, item, source, destination, time, ids.address() + 8 * first);
    }
  }

  private long timeOf(long item) {
    Long asOf = recipe.plan.time.asOf();
    return asOf != null ? asOf : Memory.getLong(sources.seedTimes, item);
  }

  private long item(int seed) {
    return Memory.getLong(items.address(), seed);
  }

  public SeedPlan.Run run(int seed) {
    return plan.runs.get(plan.runOf(item(seed)));
  }

  /** {@link BatchArray#SEEDS} as int64. */
  long ids() {
    return ids.address();
  }

  public long id(long index) {
    return Memory.getLong(ids.address(), index);
  }

  @Override
  public void close() {
    scope.close();
  }
}
