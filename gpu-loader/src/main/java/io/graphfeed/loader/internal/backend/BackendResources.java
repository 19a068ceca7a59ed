package io.graphfeed.loader.internal.backend;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.internal.batch.Allocators;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.placement.TierOptions;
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
    Allocators allocators) {

  // Each thread holds a batch, and more of them than this only contend for memory bandwidth.
  private static final int MAX_DEFAULT_THREADS = 16;

  public int threadsOrDefault() {
    int cores = Runtime.getRuntime().availableProcessors() / Math.max(1, tiers.gpus.size());
    return requireNonNullElse(threads, Math.max(1, Math.min(cores, MAX_DEFAULT_THREADS)));
  }

  public int lookahead(PlacementPlan placement) {
    return placement.caches().lookAhead()
        ? requireNonNullElse(tiers.lookahead, LookaheadWindow.DEFAULT_BATCHES)
        : 0;
  }
}
