package io.graphfeed.loader.internal.features;

import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import java.util.List;

/**
 * Reads chosen rows of some features into host memory. It serves all its features in one call, so
 * that it can batch its requests. Each thread opens its own; see {@link RowSources}.
 */
public interface RowSource extends AutoCloseable {
  /**
   * Announces the next {@link #read}, which must follow. A loader's threads call it one at a time
   * and in the order of the batches, so it should be quick.
   *
   * @param upcoming the batches that the loader will read next, as far as they are known
   */
  default void plan(BatchRows rows, List<BatchRows> upcoming) {}

  /**
   * Writes each listed row to its {@linkplain RowList#place place} in each feature's target. Rows
   * may repeat and come in any order. It throws if a file has changed since it was opened.
   *
   * @param targets addresses, by {@link HostFeature#index}
   * @param counters gets what the read cost added to it
   */
  void read(BatchRows rows, long[] targets, BatchCounters counters);

  /** Plans and reads rows of one feature group that belong to no batch, as to fill a cache. */
  default void readGroup(int group, RowList rows, long[] targets) {
    RowList none = new RowList(true);
    BatchRows batch = new BatchRows(this, asked -> asked == group ? rows : none);
    plan(batch, List.of());
    read(batch, targets, new BatchCounters());
  }

  @Override
  default void close() {}
}
