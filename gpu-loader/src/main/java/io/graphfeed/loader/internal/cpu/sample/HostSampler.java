package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.features.OpenFiles;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.SamplingArrays;
import io.graphfeed.loader.internal.sample.ExcludedEdges;
import io.graphfeed.loader.internal.sample.MappedGraph;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Samples batches from mapped files, on one thread: the seeds, each hop, and the lists by type. */
public final class HostSampler implements AutoCloseable {
  private final BatchRecipe recipe;
  private final OpenFiles files;
  private final Scope scope = new Scope();
  private final SeedPicker seeds;
  private final NodeCompactor nodes;
  private final @Nullable ExcludedEdges excluded;
  private final HopSampler hops;
  private final @Nullable SubgraphEdges subgraph;
  private final TypeSplitter splitter;

  public HostSampler(BatchRecipe recipe, OpenFiles files) {
    this.recipe = recipe;
    this.files = files;
    Function<@Nullable StoredArray, @Nullable MappedArray> map =
        array -> array == null ? null : files.mapped(array);
    SamplingArrays.Edges edges = recipe.arrays.edges();
    MappedGraph graph =
        new MappedGraph(
            files.mapped(recipe.arrays.indptr()),
            files.mapped(edges.sources()),
            map.apply(edges.types()),
            map.apply(edges.ids()),
            map.apply(edges.times()),
            map.apply(edges.weights()));
    seeds = scope.own(new SeedPicker(recipe, graph, map));
    nodes = scope.own(new NodeCompactor(recipe));
    excluded = recipe.plan.seeds.excludes() ? scope.own(new ExcludedEdges()) : null;
    hops = scope.own(new HopSampler(recipe, graph, nodes, excluded));
    if (recipe.plan.bidirectional) {
      subgraph =
          scope.own(new BidirectionalEdges(recipe, map.apply(recipe.arrays.mirrorIds()), excluded));
    } else {
      subgraph =
          recipe.plan.induced
              ? scope.own(new InducedEdges(recipe, graph, nodes.positions(), excluded))
              : null;
    }
    splitter = scope.own(new TypeSplitter(recipe, subgraph == null ? hops : subgraph));
  }

  public void fill(HostBatch batch) {
    files.checkUnchanged();
    Arrays.fill(batch.counts, 0);
    int count = seeds.pick(batch);
    if (excluded != null) {
      seeds.exclude(batch.keys.seedCount, excluded);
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
    files.checkUnchanged();
  }

  @Override
  public void close() {
    scope.close();
  }
}
