package io.graphfeed.loader.internal.cpu.sample;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.columns.Owners;
import io.graphfeed.loader.internal.columns.ShardedGraph;
import io.graphfeed.loader.internal.features.OpenFiles;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.ExcludedEdges;
import io.graphfeed.loader.internal.sample.MappedGraph;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Samples batches on one thread: the seeds, each hop, and the lists by type. */
public final class HostSampler implements AutoCloseable {
  private final BatchRecipe recipe;
  private final Runnable checkUnchanged;
  private final Scope scope = new Scope();
  private final SeedPicker seeds;
  private final NodeCompactor nodes;
  private final @Nullable ExcludedEdges excluded;
  private final @Nullable ShardedGraph sharded;
  private final Hops hops;
  private final @Nullable SubgraphEdges subgraph;
  private final TypeSplitter splitter;

  public HostSampler(BatchRecipe recipe, OpenFiles files) {
    this(recipe, files::mapped, files::checkUnchanged);
  }

  HostSampler(
      BatchRecipe recipe, Function<StoredArray, MappedArray> mapped, Runnable checkUnchanged) {
    this.recipe = recipe;
    this.checkUnchanged = checkUnchanged;
    Function<@Nullable StoredArray, @Nullable MappedArray> map =
        array -> array == null ? null : mapped.apply(array);
    sharded = recipe.arrays.sharded() == null ? null : recipe.arrays.sharded().forThread();
    MappedGraph graph = sharded == null ? new MappedGraph(recipe.arrays.topology(), mapped) : null;

    seeds =
        scope.own(new SeedPicker(recipe, new NegativeSampler(recipe, graph, sharded, map), map));
    nodes = scope.own(new NodeCompactor(recipe));
    excluded = recipe.plan.seeds.excludes() ? scope.own(new ExcludedEdges()) : null;
    hops =
        scope.own(
            sharded == null
                ? new HopSampler(recipe, requireNonNull(graph), nodes, excluded)
                : new ShardedHops(recipe, sharded, nodes));
    if (recipe.plan.bidirectional) {
      MappedArray mirrorIds = map.apply(recipe.arrays.mirrorIds());
      subgraph = scope.own(new BidirectionalEdges(recipe, mirrorIds, sharded, excluded));
    } else if (recipe.plan.induced) {
      subgraph =
          scope.own(
              sharded == null
                  ? new InducedEdges(recipe, requireNonNull(graph), nodes.positions(), excluded)
                  : new ShardedInducedEdges(recipe, sharded, nodes.positions(), excluded));
    } else {
      subgraph = null;
    }
    splitter = scope.own(new TypeSplitter(recipe, subgraph == null ? hops : subgraph));
  }

  /** {@code counters} get what other hosts were asked. */
  public void fill(HostBatch batch, BatchCounters counters) {
    checkUnchanged.run();
    Arrays.fill(batch.counts, 0);
    int count = seeds.pick(batch);
    if (excluded != null) {
      seeds.exclude(batch.keys.seedCount, excluded);
      if (sharded != null) {
        sharded.exclude(excluded);
      }
    }
    nodes.start(batch, seeds.ids(), count);
    for (int hop = 0; hop < recipe.hops(); hop++) {
      hops.sample(batch, hop);
    }
    batch.counts[BatchCountLayout.NODES] = batch.nodeCounts[recipe.hops()];
    if (subgraph != null) {
      subgraph.replaceHops(batch);
    }
    if (recipe.plan.splitsNodes) {
      splitter.split(batch);
    }
    checkUnchanged.run();
    if (sharded != null) {
      Owners owners = sharded.owners;
      counters.remoteBytes += owners.bytes;
      counters.remoteRequests += owners.requests;
      counters.remoteSamplingNanos += owners.waitNanos;
      owners.bytes = owners.requests = owners.waitNanos = 0;
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
