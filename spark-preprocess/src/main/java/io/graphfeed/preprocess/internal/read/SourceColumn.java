package io.graphfeed.preprocess.internal.read;

/**
 * One of a table's columns, as far as it is known without a scan.
 *
 * @param name its position, if the table has no header
 * @param hasPlace false for a JSON key, whose place among the others depends on the lines' order
 */
public record SourceColumn(String name, Values values, boolean hasPlace) {
  public SourceColumn(String name, Values values) {
    this(name, values, true);
  }

  /** What its type says of its values. */
  public enum Values {
    /** Also anything in a text file, where only the values tell. */
    TEXT,
    INTEGER,
    REAL,
    TIME,
    NUMBERS,
    TEXTS,
    UNREADABLE
  }
}
