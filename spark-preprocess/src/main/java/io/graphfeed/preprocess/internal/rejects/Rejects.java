package io.graphfeed.preprocess.internal.rejects;

import java.util.ArrayList;
import java.util.List;

/** The driver's list of a job's rejected rows, in the order in which they were added. */
public final class Rejects {
  private final List<RejectBatch> batches = new ArrayList<>();

  public void add(RejectBatch batch) {
    batches.add(batch);
  }

  /** Running the result forgets the rows that were added since. */
  public Runnable savepoint() {
    int kept = batches.size();
    return () -> batches.subList(kept, batches.size()).clear();
  }

  /** The list itself, which the caller may change. */
  public List<RejectBatch> batches() {
    return batches;
  }

  public long count() {
    return batches.stream().mapToLong(RejectBatch::rows).sum();
  }
}
