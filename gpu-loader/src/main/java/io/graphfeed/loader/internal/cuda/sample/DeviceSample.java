package io.graphfeed.loader.internal.cuda.sample;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.SampledArrays;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.plan.BatchRecipe;

/** A slot's sampled batch in GPU memory, whichever device sampled it. */
public abstract class DeviceSample implements SampledArrays {
  final GpuSampler sampler;
  final BatchRecipe recipe;
  private final DestinationLists destinations;

  DeviceSample(GpuSampler sampler, Scope owner) {
    this.sampler = sampler;
    recipe = sampler.recipe;
    destinations = new DestinationLists(sampler, owner);
  }

  @Override
  public final BatchRecipe recipe() {
    return recipe;
  }

  @Override
  public final long destinations(int view, long indptr, int columns, int edges) {
    return destinations.compute(view, indptr, columns, edges);
  }

  /** The array that holds a feature group's list of rows. */
  public final long rowBase(int group) {
    return address(recipe.layout.listOf(recipe.groups().get(group)));
  }

  /** Where kernels find two int64: the list's start in that array, and its length if it fits. */
  public abstract long rowSpanAddress(int group);

  /** How many rows a fetch should have room for. */
  public abstract long rowCapacity(int group);

  /** Once sampling is over: points the list at the rows in host memory, if a cache needs them. */
  public abstract void showRows(int group, RowList rows);
}
