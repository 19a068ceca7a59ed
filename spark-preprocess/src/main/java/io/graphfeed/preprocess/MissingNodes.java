package io.graphfeed.preprocess;

import java.util.Locale;

/** What to do with an edge whose end is not in the node table. */
public enum MissingNodes {
  /** Stop, with their count and examples. */
  FAIL,
  /**
   * Leave the edge out, and count it. An edge whose source or destination is empty is dropped too.
   */
  DROP,
  /** Add the node, with features of zero and no label. */
  ADD;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
