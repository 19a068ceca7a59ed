package io.graphfeed.preprocess.internal.read.csv;

/**
 * Stops a split scan of a CSV file that has a quoted line break, so that it is read whole. A split
 * cannot know whether it starts inside a cell.
 */
final class QuotedLineBreakException extends RuntimeException {
  private static final long serialVersionUID = 1;

  QuotedLineBreakException(String file) {
    super(
        file + " has a line break in a quoted cell, and is read again by one task",
        null,
        false,
        false);
  }
}
