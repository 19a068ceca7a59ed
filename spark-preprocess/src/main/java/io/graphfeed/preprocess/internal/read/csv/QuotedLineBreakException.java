package io.graphfeed.preprocess.internal.read.csv;

/** A part of a file cannot know if it starts inside a cell, so the file must be read whole. */
final class QuotedLineBreakException extends RuntimeException {
  private static final long serialVersionUID = 1;

  QuotedLineBreakException(String file) {
    super(
        file + " has a line break in a quoted cell, and is read again by one task",
        null,
        false,
        false);
  }

  static boolean caused(Throwable failure) {
    return failure instanceof QuotedLineBreakException
        || (failure.getCause() != null && caused(failure.getCause()));
  }
}
