package io.graphfeed.loader.internal.views;

import java.util.Locale;

/** The views of a batch that are computed only on request. */
public enum ExtraView {
  COO,
  ORIGINAL_IDS;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
