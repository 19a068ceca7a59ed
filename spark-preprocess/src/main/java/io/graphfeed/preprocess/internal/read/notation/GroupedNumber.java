package io.graphfeed.preprocess.internal.read.notation;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number with thousands separators.
 *
 * @param separator a space stands for any kind of space, and an apostrophe for a curly one too
 * @param plain the same number with no separators, and a point for any decimal mark
 */
record GroupedNumber(char separator, String plain) {
  // Groups of two digits are Indian: 12,34,567.
  private static final Pattern FORM =
      Pattern.compile(
          "([+-]?[1-9]\\d{0,2}([,.' \u00a0\u2009\u202f\u2019])(?:(?<=,)\\d\\d,){0,8}\\d{3}(?:\\2\\d{3}){0,8})"
              + "(?:(?!\\2)[.,](\\d{1,100}))?");

  static @Nullable GroupedNumber of(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    char mark = parts.group(2).charAt(0);
    return new GroupedNumber(
        mark == '\u2019' ? '\'' : Character.isSpaceChar(mark) ? ' ' : mark,
        parts.group(1).replace(parts.group(2), "")
            + (parts.group(3) == null ? "" : "." + parts.group(3)));
  }

  /** Whether the text is like 1,234 or 1.234, whose mark could be a separator or a decimal one. */
  static boolean hasTwoReadings(byte[] text, int start, int end) {
    int mark = end - 4;
    if (mark <= start || (text[mark] != '.' && text[mark] != ',')) {
      return false;
    }
    int first = text[start] == '-' || text[start] == '+' ? start + 1 : start;
    if (first == mark || mark - first > 3 || text[first] == '0') {
      return false;
    }
    for (int at = first; at < end; at++) {
      if (at != mark && (text[at] < '0' || text[at] > '9')) {
        return false;
      }
    }
    return true;
  }
}
