package io.graphfeed.loader.internal.backend;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.internal.batch.Allocators;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.placement.TierOptions;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The device, memory and threads that a back end may use. None of them changes what is in a batch,
 * and null stands for the default.
 */
public record BackendResources(
    SharedResources.Lease shared,
    int gpu,
    TierOptions tiers,
    @Nullable Integer threads,
    @Nullable Integer prefetch,
    long firstGpuBufferBytes,
    Allocators allocators,
    Supplier<List<Long>> traffic) {

  // Each thread holds a batch, and more of them than this only contend for memory bandwidth.
  private static final int MAX_DEFAULT_THREADS = 16;
  private static final int SAMPLERS_PER_CORE = 3;
  private static final long WINDOW_BYTES = 256 << 20;
  // About what a sampled batch takes for each of its nodes and edges.
  private static final long SAMPLED_BYTES = 8;

  public int threadsOrDefault() {
    int cores = Runtime.getRuntime().availableProcessors() / Math.max(1, tiers.gpus.size());
    return requireNonNullElse(threads, Math.max(1, Math.min(cores, MAX_DEFAULT_THREADS)));
  }

  /** The threads that sample on the host. With a sharded graph they mostly wait for its owners. */
  public int samplers(BatchRecipe recipe) {
    return threadsOrDefault() * (recipe.sharding.graph() ? SAMPLERS_PER_CORE : 1);
  }

  /**
   * How many more batches are fetched at once where features are sharded, so that their rows are on
   * the way long before they are needed. That is the look-ahead window, or less for large batches,
   * which take longer than a round trip anyway.
   */
  public int remoteWindow(BatchRecipe recipe) {
    if (recipe.sharding.ofFeatures() == null) {
      return 0;
    }
    int fitting =
        (int) Math.min(LookaheadWindow.DEFAULT_BATCHES, WINDOW_BYTES / recipe.mostFeatureBytes());
    return requireNonNullElse(tiers.lookahead, Math.max(1, fitting));
  }

  /** Where features are sharded, fetches wait for replies, and so have threads of their own. */
  public static List<WorkerPool.Role> roles(BatchRecipe recipe, int samplers, int fetchers) {
    boolean apart = recipe.sharding.ofFeatures() != null;
    return IntStream.range(0, samplers + fetchers)
        .mapToObj(i -> new WorkerPool.Role(!apart || i < samplers, !apart || i >= samplers))
        .toList();
  }

  /**
   * The batches that caches see ahead. A RAM cache that holds many batches' rows gains from seeing
   * more, for as long as they take under a quarter of its memory and at most {@code mostBytes}.
   */
  public int lookahead(BatchRecipe recipe, PlacementPlan placement, long mostBytes) {
    FeatureCaches caches = placement.caches();
    if (!caches.lookAhead() || tiers.lookahead != null) {
      return caches.lookAhead() ? requireNonNull(tiers.lookahead) : 0;
    }
    long slots = 0;
    long batchRows = 0;
    for (int group = 0; caches.ramLooksAhead() && group < caches.groupCount(); group++) {
      PlacementPlan.Group own = placement.groups().get(group);
      if (caches.ram().size(group) < own.features().rowCount()) {
        slots += caches.ram().size(group);
        batchRows = Math.max(batchRows, recipe.mostRows(own.inRecipe()));
      }
    }
    long batchBytes = SAMPLED_BYTES * (recipe.mostNodes(recipe.hops()) + recipe.mostEdges());
    long fitting = Math.min(mostBytes, caches.ram().bytes() / 4) / Math.max(1, batchBytes);
    long wanted = Math.min(fitting, LookaheadWindow.batchesFor(slots, batchRows));
    return (int) Math.max(LookaheadWindow.DEFAULT_BATCHES, wanted);
  }
}
