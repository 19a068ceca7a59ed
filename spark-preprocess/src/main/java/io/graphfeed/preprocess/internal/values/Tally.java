package io.graphfeed.preprocess.internal.values;

import java.io.Serializable;

/** What one pass learns about each column of a feature from its finite values. */
interface Tally extends Serializable {
  void add(int column, double value);

  /** Adds another tally of the same pass to this one. */
  void merge(Tally other);

  boolean isEmpty(int column);
}
