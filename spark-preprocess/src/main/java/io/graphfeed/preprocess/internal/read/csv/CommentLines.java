package io.graphfeed.preprocess.internal.read.csv;

import io.graphfeed.preprocess.internal.read.text.TextOptions;

/** Tells comments from rows whose first id starts with a comment's mark. */
final class CommentLines {
  enum Kind {
    NONE,
    COMMENT,
    /** Such as {@code #tag,7}: a comment only if it does not have the cells of a row. */
    DOUBTFUL
  }

  private CommentLines() {}

  static Kind kindOf(byte[] line, int start, int end, TextOptions options) {
    if (start == end || !isMark(line[start])) {
      return Kind.NONE;
    }
    if (options.comments() != null) {
      return options.comments() ? Kind.COMMENT : Kind.NONE;
    }
    int after = start + 1;
    while (after < end && isMark(line[after])) {
      after++;
    }
    return after == end || line[after] == ' ' ? Kind.COMMENT : Kind.DOUBTFUL;
  }

  /** Whether the text has a {@code #} with a space on each side. */
  static boolean startsWithin(byte[] text, int start, int end) {
    for (int at = start + 1; at + 1 < end; at++) {
      if (text[at] == '#' && text[at - 1] == ' ' && text[at + 1] == ' ') {
        return true;
      }
    }
    return false;
  }

  private static boolean isMark(byte first) {
    return first == '#' || first == '%';
  }
}
