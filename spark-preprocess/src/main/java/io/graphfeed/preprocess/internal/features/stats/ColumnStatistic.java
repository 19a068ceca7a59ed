package io.graphfeed.preprocess.internal.features.stats;

import java.io.Serializable;

/** A mergeable statistic of the finite values in each column of a feature. */
public interface ColumnStatistic extends Serializable {
  void add(int column, double value);

  /** Adds another statistic of the same pass to this one. */
  void merge(ColumnStatistic other);

  boolean isEmpty(int column);
}
