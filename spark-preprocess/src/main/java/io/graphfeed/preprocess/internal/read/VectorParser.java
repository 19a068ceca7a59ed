package io.graphfeed.preprocess.internal.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a cell that holds a whole vector: {@code [0.5, 1]}, {@code {0.5,1}}, {@code 0.5;1} or
 * {@code 0.5 1}.
 */
public final class VectorParser {
  /** The most values in one array or vector. */
  public static final int MAX_VALUES = 1 << 20;

  public static final String TOO_MANY_VALUES = "has more than the limit of 1,048,576 values";

  // 1 000 could be one number.
  private static final Pattern GROUPED = Pattern.compile("[+-]?[1-9]\\d{0,2}( \\d{3})+([.,]\\d+)?");
  private static final int LONGEST_GROUPED = 32;
  // Passed as the decimal mark for a cell in brackets, whose mark is always a point.
  private static final char BRACKETED = 0;
  private static final Set<String> MISSING = Set.of("null", "NULL", "None");

  private VectorParser() {}

  /** Whether the cell, which is not empty, can only be meant as a vector. */
  public static boolean isVector(byte[] text, int start, int end) {
    return isList(text, start, end)
        && (end - start > LONGEST_GROUPED
            || !GROUPED.matcher(new String(text, start, end - start, ISO_8859_1)).matches());
  }

  /** Whether the cell can be a list. Unlike {@link #isVector}, it takes {@code 3 117} for one. */
  public static boolean isList(byte[] text, int start, int end) {
    if (isBracketed(text, start, end)) {
      return true;
    }
    int first = start;
    while (first < end && text[first] != ' ' && text[first] != ';' && text[first] != '|') {
      first++;
    }
    return first < end
        && NumberParser.isNumber(
            text, start, first, indexOf(text, start, first, ',') < first ? ',' : '.');
  }

  private static boolean isBracketed(byte[] text, int start, int end) {
    return (text[start] == '[' && text[end - 1] == ']')
        || (text[start] == '{' && text[end - 1] == '}');
  }

  /** Returns null, or what is wrong with the cell. */
  public static @Nullable String parse(
      byte[] text, int start, int end, char point, NumberSink out) {
    if (out.isNullMarker(text, start, end)) {
      return out.acceptMissingArray();
    }
    return isBracketed(text, start, end)
        ? elements(text, start + 1, end - 1, separator(text, start, end, ";|,"), BRACKETED, out)
        : elements(text, start, end, separator(text, start, end, ";|"), point, out);
  }

  /** The first of the candidates that the cell has, or a space. */
  private static char separator(byte[] text, int start, int end, String candidates) {
    for (int i = 0; i < candidates.length(); i++) {
      if (indexOf(text, start, end, candidates.charAt(i)) < end) {
        return candidates.charAt(i);
      }
    }
    return ' ';
  }

  private static @Nullable String elements(
      byte[] text, int start, int end, char separator, char point, NumberSink out) {
    boolean blanks = separator == ' ';
    int count = 0;
    for (int at = start; at <= end; at++) {
      while (at < end && isBlank(text[at])) {
        at++;
      }
      if (at == end && blanks) {
        break;
      }
      int first = at;
      while (at < end && (blanks ? !isBlank(text[at]) : text[at] != separator)) {
        at++;
      }
      int last = at;
      while (last > first && isBlank(text[last - 1])) {
        last--;
      }
      if (++count > MAX_VALUES) {
        return TOO_MANY_VALUES;
      }
      String problem =
          point == BRACKETED
              ? out.acceptElement(text, first, last)
              : out.acceptText(text, first, last, point);
      if (problem != null) {
        String element = new String(text, first, last - first, UTF_8);
        problem = MISSING.contains(element) ? out.acceptMissing() : problem;
        if (problem != null) {
          return "holds " + Rows.quote(element) + ", which " + problem;
        }
      }
    }
    return null;
  }

  private static boolean isBlank(byte b) {
    return b == ' ' || b == '\t' || b == '\n';
  }

  /** The place of the first such character, or {@code end}. */
  public static int indexOf(byte[] text, int start, int end, char wanted) {
    int at = start;
    while (at < end && text[at] != wanted) {
      at++;
    }
    return at;
  }
}
