package io.graphfeed.loader.internal.options.model;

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

  /** An option set to a word, as in {@code --device cpu} or {@code device='cpu'}. */
  public String of(String name, Object value) {
    return this == FLAG ? of(name) + " " + value : of(name) + "='" + value + "'";
  }
}
