package io.graphfeed.loader.internal.cache;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/** The rows that a batch wants from each feature group. It is reused for later batches. */
public final class BatchRows {
  private static final AtomicLong LAST_SERIAL = new AtomicLong();

  /** Tells this batch's loader from the others that share a cache. */
  final Object loader;

  /** Rises in the order in which the loader's batches are fetched. */
  long serial;

  /** By feature: where the rows with a negative place go, at the inverse of that place. */
  public long[] aside = {};

  private final IntFunction<RowList> byGroup;

  public BatchRows(Object loader, IntFunction<RowList> byGroup) {
    this.loader = loader;
    this.byGroup = byGroup;
  }

  /** Makes this the loader's newest batch. */
  public void renew() {
    serial = LAST_SERIAL.incrementAndGet();
  }

  public RowList of(int group) {
    return byGroup.apply(group);
  }
}
