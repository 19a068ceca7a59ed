package io.graphfeed.loader.internal.sample;

import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.loader.internal.plan.BatchRecipe;

/** The key of each segment's draws, at one hop of one batch. */
public final class SegmentKeys {
  private final Segments segments;
  private final long[] byType;

  public SegmentKeys(BatchRecipe recipe, Segments segments) {
    this.segments = segments;
    byType = new long[Math.max(1, recipe.plan.types.edgeTypes())];
  }

  public void startHop(BatchKeys ticket, int hop) {
    for (int type = 0; type < byType.length; type++) {
      byType[type] = Hash.at(Hash.at(ticket.sampleKey, hop), type);
    }
  }

  public long of(int segment, int entry) {
    return Hash.at(byType[segments.type(segment)], entry);
  }

  public long of(int segment) {
    return of(segment, segments.entry(segment));
  }
}
