package io.graphfeed.loader.internal.options.model;

import java.util.Locale;

/** How a caller writes options, and so how messages to that caller name them. */
public enum Spelling {
  /** {@code --batch-size}, on the command line. */
  FLAG,
  /** {@code batch_size}, in Python and SQL. */
  KEYWORD;

  /** {@code name} is like {@code batch-size}. */
  public String of(String name) {
    return this == FLAG ? "--" + name : name.replace('-', '_');
  }

  /** A value as callers write it, which for an enum's constant is in lower case. */
  public static String ofValue(Object value) {
    return value instanceof Enum ? value.toString().toLowerCase(Locale.ROOT) : value.toString();
  }

  /** An option set to a word, as in {@code --device cpu} or {@code device='cpu'}. */
  public String of(String name, Object value) {
    return this == FLAG ? of(name) + " " + ofValue(value) : of(name) + "='" + ofValue(value) + "'";
  }
}
