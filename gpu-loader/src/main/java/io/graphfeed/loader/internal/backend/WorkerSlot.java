package io.graphfeed.loader.internal.backend;

import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.sample.BatchKeys;
import java.util.ArrayList;
import java.util.List;

/** A {@link BatchSlot} that a {@link WorkerPool} can sample and fetch. */
public abstract class WorkerSlot<S extends WorkerSlot<S>> implements BatchSlot {
  private final BatchRows rows;
  private final List<S> upcoming = new ArrayList<>();
  private final List<BatchRows> upcomingRows = new ArrayList<>();

  // Whether that step is queued or in progress. The pool's lock guards them.
  boolean sampling;
  boolean fetching;

  private final BatchKeys keys = new BatchKeys();
  private final BatchCounters counters = new BatchCounters();

  protected WorkerSlot(BatchRows rows) {
    this.rows = rows;
  }

  @Override
  public final BatchKeys keys() {
    return keys;
  }

  @Override
  public final BatchCounters counters() {
    return counters;
  }

  public final BatchRows rows() {
    return rows;
  }

  /** The later batches that its fetch shows to the caches. They are sampled before it begins. */
  public final List<S> upcoming() {
    return upcoming;
  }

  public final List<BatchRows> upcomingRows() {
    return upcomingRows;
  }

  protected final void setUpcoming(List<BatchSlot> later, int count, Class<S> type) {
    upcoming.clear();
    upcomingRows.clear();
    for (int i = 0; i < count; i++) {
      upcoming.add(type.cast(later.get(i)));
      upcomingRows.add(upcoming.get(i).rows());
    }
  }
}
