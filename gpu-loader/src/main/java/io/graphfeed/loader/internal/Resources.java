package io.graphfeed.loader.internal;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.internal.SharedResources;
import io.graphfeed.loader.internal.cache.Window;
import io.graphfeed.loader.internal.place.Layout;
import io.graphfeed.loader.internal.place.TierOptions;
import org.jspecify.annotations.Nullable;

/** The options that decide how batches are made, and never what is in them. Null is the default. */
public record Resources(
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

  public int lookahead(Layout layout) {
    return layout.caches().lookAhead()
        ? requireNonNullElse(tiers.lookahead, Window.DEFAULT_BATCHES)
        : 0;
  }
}
