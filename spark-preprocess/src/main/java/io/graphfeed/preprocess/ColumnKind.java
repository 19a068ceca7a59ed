package io.graphfeed.preprocess;

import java.util.Locale;

/** The ways in which {@link AutoFeatures} can encode a column. */
public enum ColumnKind {
  /** A standardised number. Durations such as {@code 1:26.5} count as seconds. */
  NUMBER,
  /** 1 or 0. */
  BOOLEAN,
  /** An index, which is stored apart. Rare categories share one. */
  CATEGORY,
  /** The standardised time, and its place in the year, the week and the day. */
  TIMESTAMP,
  /** An array of numbers, standardised at each position, or summarised if its length varies. */
  VECTOR,
  /** An array of categories, with a flag for each frequent one. */
  LIST,
  /** Hashed words and groups of three characters. */
  TEXT;

  /** As a job file spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
