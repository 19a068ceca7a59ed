package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.features.OpenFiles;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.ExcludedEdges;
import io.graphfeed.loader.internal.sample.MappedGraph;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Samples batches from mapped files, on one thread: the seeds, each hop, and the lists by type. */
public final class HostSampler implements AutoCloseable {
  private final BatchRecipe recipe;
  private final OpenFiles files;
  private final Scope scope = new Scope();
  private final SeedPicker seeds;
  private final NodeCompactor entries;
  private final @Nullable ExcludedEdges hidden;
  private final HopSampler hops;
  private final TypeSplitter splitter;

  public HostSampler(BatchRecipe recipe, OpenFiles files) {
    this.recipe = recipe;
    this.files = files;
    MappedGraph sources = new MappedGraph(recipe, files);
    seeds = scope.own(new SeedPicker(recipe, sources));
    entries = scope.own(new NodeCompactor(recipe));
    hidden = recipe.plan.seeds.excludes() ? scope.own(new ExcludedEdges(recipe.plan.seeds)) : null;
    hops = scope.own(new HopSampler(recipe, sources, entries, hidden));
    splitter = scope.own(new TypeSplitter(recipe, hops));
  }

  public void fill(HostBatch batch) {
    files.checkUnchanged();
    Arrays.fill(batch.tally(), 0);
    int count = seeds.pick(batch);
    if (hidden != null) {
      hidden.fill(seeds, batch.ticket().seedCount);
    }
    entries.start(batch, seeds.ids(), count);
    for (int hop = 0; hop < recipe.hops(); hop++) {
      hops.sample(batch, hop);
    }
    batch.tally()[BatchCountLayout.NODES] = batch.nodeCounts[recipe.hops()];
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
