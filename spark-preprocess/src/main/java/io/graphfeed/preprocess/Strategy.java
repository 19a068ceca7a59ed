package io.graphfeed.preprocess;

import java.util.Locale;

/** How nodes are numbered and edges are sorted. Both ways give the same arrays. */
public enum Strategy {
  /** In blocks of primitive arrays, which is faster on CPUs. */
  PACKED,
  /** With DataFrame operations, which the RAPIDS Accelerator runs on GPUs. */
  SQL;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
