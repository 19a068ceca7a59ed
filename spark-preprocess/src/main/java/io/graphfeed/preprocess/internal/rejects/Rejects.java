package io.graphfeed.preprocess.internal.rejects;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A run's rejected rows, in the order in which they were added. */
public final class Rejects {
  private final List<RejectBatch> batches = new ArrayList<>();

  public void add(RejectBatch... more) {
    Collections.addAll(batches, more);
  }

  public void add(List<RejectBatch> more) {
    batches.addAll(more);
  }

  public long count() {
    return batches.stream().mapToLong(RejectBatch::rows).sum();
  }
}
