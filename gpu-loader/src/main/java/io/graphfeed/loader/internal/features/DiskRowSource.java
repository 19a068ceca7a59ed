package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.disk.DiskArray;
import io.graphfeed.dataset.internal.disk.DiskReader;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import java.util.List;
import java.util.function.Function;

/** Reads features from their files on disk. All share one reader and its queue of requests. */
final class DiskRowSource implements RowSource {
  private final List<HostFeature> features;
  private final List<DiskArray> files;
  private final DiskReader reader = new DiskReader();
  // The reader needs int64 rows, each with its place.
  private final RowCopyList list = new RowCopyList();

  /** The features are in order of group. */
  DiskRowSource(List<HostFeature> features, Function<StoredArray, DiskArray> open) {
    this.features = features;
    files = features.stream().map(HostFeature::array).map(open).toList();
  }

  @Override
  public void read(BatchRows rows, long[] targets, BatchCounters counters) {
    counters.diskBegin = System.nanoTime();
    long requestsBefore = reader.requests();
    for (int i = 0; i < features.size(); i++) {
      HostFeature feature = features.get(i);
      if (i == 0 || feature.group() != features.get(i - 1).group()) {
        int missed = list(rows.of(feature.group()));
        counters.cpuLookups += missed;
        counters.cpuMisses += missed;
      }
      long target = targets[feature.index()];
      long aside = feature.index() < rows.aside.length ? rows.aside[feature.index()] : 0;
      counters.diskBytes +=
          reader.read(files.get(i), list.address(), list.places(), list.count(), target, aside);
    }
    counters.diskRequests += reader.requests() - requestsBefore;
    counters.diskEnd = System.nanoTime();
  }

  /** Returns how many of the rows are the batch's own. */
  private int list(RowList rows) {
    list.reset(rows.count());
    int aside = 0;
    for (int i = 0; i < rows.count(); i++) {
      list.add(rows.row(i), rows.place(i));
      aside += rows.place(i) >>> 31;
    }
    return rows.count() - aside;
  }

  @Override
  public void close() {
    list.close();
    reader.close();
  }
}
