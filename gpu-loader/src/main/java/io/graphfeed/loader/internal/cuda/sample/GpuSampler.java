package io.graphfeed.loader.internal.cuda.sample;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cuda.cache.ResidentArrays;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import java.util.function.Consumer;

/** What the slots of one loader share to sample on a GPU, including the size of their buffers. */
public final class GpuSampler {
  final Gpu gpu;
  final BatchRecipe recipe;
  final PlacementPlan placement;
  final ResidentArrays arrays;
  final GpuGraphCache graphCache;
  final int graphCachingThreshold;

  /** Frees buffers that a batch has outgrown, once that is safe. */
  final Consumer<Scope> retire;

  /** What the largest batch so far has needed. Each slot catches up when it next starts. */
  BatchCapacity capacity;

  public GpuSampler(
      Gpu gpu,
      BatchCapacity first,
      PlacementPlan placement,
      ResidentArrays arrays,
      GpuGraphCache graphCache,
      int graphCachingThreshold,
      Consumer<Scope> retire) {
    this.gpu = gpu;
    this.placement = placement;
    this.arrays = arrays;
    this.graphCache = graphCache;
    this.graphCachingThreshold = graphCachingThreshold;
    this.retire = retire;
    recipe = first.recipe;
    capacity = first;
  }

  public BatchCapacity capacity() {
    return capacity;
  }

  /** Allocates GPU memory for a batch, and returns its address. */
  long allocate(Scope owner, long bytes) {
    return owner.own(gpu.memory().demand(bytes, "a batch")).address();
  }
}
