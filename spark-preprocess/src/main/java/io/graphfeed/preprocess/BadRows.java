package io.graphfeed.preprocess;

import java.util.Locale;

/** What to do with a row that cannot be read, or an edge whose end is not a node. */
public enum BadRows {
  /** Stop, and name the row. */
  FAIL,
  /** Leave the row out, write it to the dataset's reject file with its reason, and count it. */
  REJECT;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
