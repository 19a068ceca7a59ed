package io.graphfeed.loader.internal.backend;

import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.cache.CacheWarmup;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import org.jspecify.annotations.Nullable;

/** Makes batches for one device. Closing it stops its work and frees all its slots. */
public interface Backend extends AutoCloseable {
  /**
   * How far the back end runs ahead of the consumer, in batches.
   *
   * @param prefetch those with their features
   * @param sampled those beyond them that are only sampled
   * @param lookahead how many of the batches after it a fetch is shown; at most {@code sampled}
   */
  record Depths(int prefetch, int sampled, int lookahead) {}

  BatchSlot newSlot();

  Depths depths();

  PlacementPlan layout();

  /** Null if there is no feature cache. */
  @Nullable CacheWarmup warmup();

  boolean onGpu();

  /** Copies from one of a finished slot's addresses to host memory, and waits. */
  void copyToHost(long from, long to, long bytes);

  /** See {@link io.graphfeed.loader.Loader#freeGpuMemory}. */
  default long freeGpuMemory(long bytes) {
    return 0;
  }

  String plan();

  @Override
  void close();
}
