package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import org.jspecify.annotations.Nullable;

/**
 * Serves the edges' times as a feature from the topology, where the sampler has just read them. A
 * graph in memory keeps that feature in the user's order, so a gather would miss the cache at each.
 */
public final class SampledEdgeTimes {
  private SampledEdgeTimes() {}

  /** The fetched feature that holds the topology's times, if a batch lists its edges as drawn. */
  public static @Nullable StoredArray feature(BatchRecipe recipe) {
    BatchPlan plan = recipe.plan;
    if (!plan.time.temporal() || plan.types.several() || plan.bidirectional) {
      return null;
    }
    StoredArray times = plan.dataset.edgeTimes(plan.types.edgeNames().get(0)).orElse(null);
    return plan.groups.stream()
        .filter(group -> group.onEdges())
        .flatMap(group -> group.arrays().stream())
        .filter(array -> array.dtype() == DType.INT64 && array.sharesMemoryWith(times))
        .findFirst()
        .orElse(null);
  }

  public static void copy(HostBatch batch, long target) {
    Memory.copy(
        batch.edgeTimes.address(), target, Long.BYTES * batch.count(BatchCountLayout.EDGES));
  }
}
