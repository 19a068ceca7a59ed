package io.graphfeed.preprocess.internal.features;

import java.io.Serializable;

/** Accumulates one pass of statistics over a feature's rows, with the same bits in any order. */
public interface Fit extends Serializable {
  /** Stands for the time of a row that has none, or none that compares with dates. */
  long TIMELESS = Long.MAX_VALUE;

  /** Counts a row, unless it is absent. */
  void add(ValueColumn raw, int row);

  /**
   * Shows a row of the table, which only counts if it is {@code fitted}.
   *
   * @param time the last microsecond of the row's time
   */
  default void offer(ValueColumn raw, int row, boolean fitted, long time) {
    if (fitted) {
      add(raw, row);
    }
  }

  /** Adds the other's rows to this fit, and returns it. */
  Fit merge(Fit other);
}
