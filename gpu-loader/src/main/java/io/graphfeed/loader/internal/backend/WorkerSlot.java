package io.graphfeed.loader.internal.backend;

import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.sample.BatchKeys;
import java.util.ArrayList;
import java.util.List;

/** What a slot is on either device, and as {@link WorkerPool} sees it. */
public abstract class WorkerSlot<J extends WorkerSlot<J>> implements BatchSlot {
  public final BatchRows rows;

  /** The slots that its fetch shows to the caches. They are sampled before it is planned. */
  public final List<J> upcoming = new ArrayList<>();

  public final List<BatchRows> upcomingRows = new ArrayList<>();

  // Queued or in progress. Guarded by the workers.
  boolean sampling;
  boolean fetching;

  private final BatchKeys ticket = new BatchKeys();
  private final BatchCounters counters = new BatchCounters();

  protected WorkerSlot(BatchRows rows) {
    this.rows = rows;
  }

  @Override
  public final BatchKeys ticket() {
    return ticket;
  }

  @Override
  public final BatchCounters counters() {
    return counters;
  }

  protected final void setUpcoming(List<BatchSlot> later, int count, Class<J> type) {
    upcoming.clear();
    upcomingRows.clear();
    for (int i = 0; i < count; i++) {
      upcoming.add(type.cast(later.get(i)));
      upcomingRows.add(upcoming.get(i).rows);
    }
  }
}
