package io.graphfeed.loader.internal.cpu;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.internal.backend.WorkerPool;
import io.graphfeed.loader.internal.cpu.sample.HostSampler;
import io.graphfeed.loader.internal.cpu.sample.SampledEdgeTimes;
import io.graphfeed.loader.internal.features.RowSource;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import org.jspecify.annotations.Nullable;

/** One thread of the CPU back end: it samples batches, and reads their features. */
final class CpuWorker implements WorkerPool.Worker<CpuSlot> {
  private final BatchRecipe recipe;
  private final PlacementPlan placement;
  private final @Nullable HostSampler sampler;
  private final RowSource source;
  private final long[] targets;
  private final @Nullable StoredArray sampledTimes;
  private long fetchBegin;

  /** It closes the source and the sampler, which a thread that only fetches lacks. */
  CpuWorker(
      BatchRecipe recipe,
      PlacementPlan placement,
      @Nullable HostSampler sampler,
      RowSource source) {
    this.recipe = recipe;
    this.placement = placement;
    this.sampler = sampler;
    this.source = source;
    sampledTimes = SampledEdgeTimes.feature(recipe);
    targets = new long[placement.features().size()];
  }

  @Override
  public void sample(CpuSlot slot) {
    requireNonNull(sampler).fill(slot.batch, slot.counters());
    for (int group = 0; group < placement.groups().size(); group++) {
      slot.batch.show(placement.groups().get(group).inRecipe(), slot.rows().of(group));
    }
  }

  // Memory is found first, since nothing may fail between the source's plan and its read.
  @Override
  public void plan(CpuSlot slot) {
    fetchBegin = System.nanoTime();
    for (int i = 0; i < targets.length; i++) {
      PlacementPlan.Placed feature = placement.features().get(i);
      long rows = slot.rows().of(feature.group()).count();
      targets[i] = slot.featureBuffer(i).reserve(rows * recipe.plan.rowBytesOf(feature.array()), 0);
    }
    source.plan(slot.rows(), slot.upcomingRows());
  }

  @Override
  public void fetch(CpuSlot slot) {
    source.read(slot.rows(), targets, slot.counters());
    for (int i = 0; sampledTimes != null && i < targets.length; i++) {
      if (placement.features().get(i).array().equals(sampledTimes)) {
        SampledEdgeTimes.copy(slot.batch, targets[i]);
      }
    }
    slot.convert();
    slot.counters().fetchNanos = System.nanoTime() - fetchBegin;
  }

  @Override
  public void close() {
    source.close();
    if (sampler != null) {
      sampler.close();
    }
  }
}
