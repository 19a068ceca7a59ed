package io.graphfeed.preprocess.internal.read;

/**
 * One of a table's columns, as far as it is known without a scan.
 *
 * @param name its position, if the table has no header
 */
public record TableColumn(String name, Values values) {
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
