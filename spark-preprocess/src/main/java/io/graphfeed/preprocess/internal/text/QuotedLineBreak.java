package io.graphfeed.preprocess.internal.text;

/** A part of a file cannot know if it starts inside a cell, so the file must be read whole. */
final class QuotedLineBreak extends RuntimeException {
  private static final long serialVersionUID = 1;

  QuotedLineBreak(String file) {
    super(
        file + " has a line break in a quoted cell, and is read again by one task",
        null,
        false,
        false);
  }

  static boolean caused(Throwable failure) {
    return failure instanceof QuotedLineBreak
        || (failure.getCause() != null && caused(failure.getCause()));
  }
}
