package io.graphfeed.loader.internal.cpu;

import io.graphfeed.dataset.internal.Hash;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.Ticket;

/** The key of each segment's draws, at one hop of one batch. */
final class SegmentKeys {
  private final Segments segments;
  private final long[] byType;

  SegmentKeys(BatchRecipe recipe, Segments segments) {
    this.segments = segments;
    byType = new long[Math.max(1, recipe.plan.types.edgeTypes())];
  }

  void startHop(Ticket ticket, int hop) {
    for (int type = 0; type < byType.length; type++) {
      byType[type] = Hash.at(Hash.at(ticket.sampleKey, hop), type);
    }
  }

  long of(int segment, int entry) {
    return Hash.at(byType[segments.type(segment)], entry);
  }

  long of(int segment) {
    return of(segment, segments.entry(segment));
  }
}
