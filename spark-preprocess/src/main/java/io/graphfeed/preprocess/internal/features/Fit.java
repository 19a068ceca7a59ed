package io.graphfeed.preprocess.internal.features;

import java.io.Serializable;

/** Accumulates one pass of statistics over a feature's rows, with the same bits in any order. */
public interface Fit extends Serializable {
  /** Counts a row, unless it is absent. */
  void add(ValueColumn raw, int row);

  /** Adds the other's rows to this fit, and returns it. */
  Fit merge(Fit other);
}
