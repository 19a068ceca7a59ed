package io.graphfeed.preprocess;

/** How delimited text writes a quote inside a quoted cell. */
public enum Quotes {
  /** As two quotes, like RFC 4180, pandas and spreadsheets. */
  DOUBLED,
  /** After a backslash, like Spark. A backslash is then doubled. */
  BACKSLASH,
  /** No cell is quoted, so a quote is a character like any other. */
  NONE
}
