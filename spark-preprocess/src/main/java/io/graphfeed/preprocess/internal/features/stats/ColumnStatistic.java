package io.graphfeed.preprocess.internal.features.stats;

import java.io.Serializable;

/** What one pass learns about each column of a feature from its finite values. */
public interface ColumnStatistic extends Serializable {
  void add(int column, double value);

  /** Adds another tally of the same pass to this one. */
  void merge(ColumnStatistic other);

  boolean isEmpty(int column);
}
