package io.graphfeed.loader.internal.host;

import io.graphfeed.loader.internal.Slot;
import java.util.ArrayList;
import java.util.List;

/** A slot as {@link Workers} sees it. */
public abstract class Job<J extends Job<J>> implements Slot {
  /** The slots that its fetch shows to the caches. They are sampled before it is planned. */
  public final List<J> upcoming = new ArrayList<>();

  // Queued or in progress. Guarded by the workers.
  boolean sampling;
  boolean fetching;

  protected final void setUpcoming(List<Slot> later, int count, Class<J> type) {
    upcoming.clear();
    for (int i = 0; i < count; i++) {
      upcoming.add(type.cast(later.get(i)));
    }
  }
}
