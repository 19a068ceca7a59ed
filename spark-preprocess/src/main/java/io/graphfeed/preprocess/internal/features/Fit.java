package io.graphfeed.preprocess.internal.features;

import java.io.Serializable;

/** One pass of statistics. No order of additions and merges changes a bit of the result. */
public interface Fit extends Serializable {
  /** Counts a row, unless it is absent. */
  void add(ValueColumn raw, int row);

  /** Adds the other's rows to this fit, and returns it. */
  Fit merge(Fit other);
}
