package io.graphfeed.preprocess.internal.source;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.Names;
import java.util.List;
import java.util.Locale;

/** The kinds of file that can be read. */
public enum Format {
  TEXT,
  PARQUET,
  ORC,
  JSONL,
  MTX,
  NPY;

  private static final List<String> NAMES =
      List.of("csv", "text", "parquet", "orc", "jsonl", "mtx", "npy");

  public static Format named(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    InvalidOptionException.require(
        NAMES.contains(lower),
        "the format is one of %s, not '%s'%s",
        NAMES,
        name,
        Names.nearest(name, NAMES));
    return lower.equals("csv") ? TEXT : valueOf(name.toUpperCase(Locale.ROOT));
  }
}
