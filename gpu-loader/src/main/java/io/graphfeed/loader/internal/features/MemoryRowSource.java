package io.graphfeed.loader.internal.features;

import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import org.jspecify.annotations.Nullable;

/** Reads a feature that the host can address, in a mapped file or a copy, and casts as it reads. */
record MemoryRowSource(
    HostFeature feature, long address, Runnable checkUnchanged, @Nullable FloatCast cast)
    implements RowSource {

  @Override
  public void read(BatchRows rows, long[] targets, BatchCounters counters) {
    checkUnchanged.run();
    RowGather.copy(
        address, feature.rowBytes(), rows.of(feature.group()), cast, targets[feature.index()]);
    checkUnchanged.run();
  }
}
