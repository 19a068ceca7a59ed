package io.graphfeed.loader.internal.backend;

import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.cache.CacheWarmup;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import org.jspecify.annotations.Nullable;

/** Makes batches for one device. Closing it stops its work and frees all its slots. */
public interface Backend extends AutoCloseable {
  /**
   * How many batches the back end runs ahead of the consumer.
   *
   * @param prefetch the batches whose features are fetched
   * @param sampled the batches beyond those, which are only sampled
   * @param lookahead how many later batches the caches are shown; at most {@code sampled}
   */
  record Depths(int prefetch, int sampled, int lookahead) {}

  BatchSlot newSlot();

  Depths depths();

  PlacementPlan placement();

  /** Null if there is no feature cache. */
  @Nullable CacheWarmup warmup();

  default boolean onGpu() {
    return !placement().caches().gpus().isEmpty();
  }

  /** Copies from one of a finished slot's addresses to host memory, and waits. */
  void copyToHost(long from, long to, long bytes);

  /** See {@link io.graphfeed.loader.Loader#freeGpuMemory}. */
  default long freeGpuMemory(long bytes) {
    return 0;
  }

  /** Says in words which device is used, and where the arrays are. */
  String plan();

  @Override
  void close();
}
