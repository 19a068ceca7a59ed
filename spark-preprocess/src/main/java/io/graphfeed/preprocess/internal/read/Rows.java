package io.graphfeed.preprocess.internal.read;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;

/** A cursor over the rows that one task reads. Fields are numbered as they were selected. */
public interface Rows {
  /** Throws for a malformed line, or rejects it and goes on if the job rejects bad rows. */
  boolean next();

  /** Points {@code out} at an id or label until the next row, or returns false if it is missing. */
  boolean id(int field, Id out);

  /** Passes each column's value, or each element of an array or vector. */
  void numbers(int field, NumberSink out);

  /** Passes each column's spelling, or each element of an array. */
  void texts(int field, TextSink out);

  /** Returns false if the time is missing. */
  boolean time(int field, Moment out);

  /** The current row's file, or else the table's name. */
  String file();

  /** An error that names the current row and the field's first column. */
  BadInputException error(int field, String problem);

  /**
   * Records the current row as rejected, for the last error that this cursor made. Throws any other
   * error, and any at all unless the job rejects bad rows.
   */
  void reject(BadInputException problem);

  /** A value as error messages show it. */
  static String quote(String value) {
    String start = value.length() <= 60 ? value : value.substring(0, 57) + "...";
    return "'" + start.replaceAll("[\\p{Cc}&&[^\t]]", "?") + "'";
  }
}
