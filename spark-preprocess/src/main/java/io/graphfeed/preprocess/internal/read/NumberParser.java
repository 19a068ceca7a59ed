package io.graphfeed.preprocess.internal.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.Locale;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Parses a number from text, keeping integers apart from reals so that no integer is rounded. */
public final class NumberParser {
  public static final String NOT_A_NUMBER = "is not a number";

  // Room for every digit of any float64.
  private static final int MAX_BYTES = 1100;
  private static final int EXACT_DIGITS = 15;
  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> 10 * power).limit(EXACT_DIGITS + 1).toArray();

  private NumberParser() {}

  public static boolean isNumber(byte[] text, int start, int end, char point) {
    return parse(text, start, end, point, value -> null) == null;
  }

  /** Returns null, or what is wrong with the value. {@code point} is the decimal mark. */
  public static @Nullable String parse(
      byte[] text, int start, int end, char point, NumberSink out) {
    // Short decimals are read in place, since the library needs a String.
    boolean negative = start < end && text[start] == '-';
    long digits = 0;
    int count = 0;
    int beforePoint = -1;
    for (int i = negative ? start + 1 : start; i < end; i++) {
      if (text[i] >= '0' && text[i] <= '9' && count < EXACT_DIGITS) {
        digits = 10 * digits + (text[i] - '0');
        count++;
      } else if (text[i] == point && beforePoint < 0) {
        beforePoint = count;
      } else {
        String spelling = new String(text, start, end - start, ISO_8859_1);
        boolean refused = spelling.length() > MAX_BYTES || (point != '.' && spelling.contains("."));
        return refused ? NOT_A_NUMBER : parseAnyForm(spelling.replace(point, '.'), out);
      }
    }
    if (count == 0) {
      return NOT_A_NUMBER;
    }
    if (beforePoint < 0) {
      return out.acceptInteger(negative ? -digits : digits);
    }
    // Both operands are exact, so the quotient is the correctly rounded value.
    double value = digits / POWERS_OF_TEN[count - beforePoint];
    return out.acceptReal(negative ? -value : value);
  }

  private static @Nullable String parseAnyForm(String text, NumberSink out) {
    // The library would also take 1f and 0x1p3, and needs an exception to refuse 1.234.567.
    boolean real = false;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == 'e' || c == 'E' || (c == '.' && !real)) {
        real = true;
      } else if ((c < '0' || c > '9') && c != '-' && c != '+') {
        return parseWord(text, out);
      }
    }
    try {
      if (!real) {
        return out.acceptInteger(Long.parseLong(text));
      }
      double value = NumberInput.parseDouble(text, /* useFastParser= */ true);
      return Double.isFinite(value) ? out.acceptReal(value) : "does not fit float64";
    } catch (NumberFormatException e) {
      return text.matches("[+-]?\\d+") ? "does not fit int64" : NOT_A_NUMBER;
    }
  }

  private static @Nullable String parseWord(String text, NumberSink out) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> out.acceptInteger(1);
      case "false" -> out.acceptInteger(0);
      case "nan" -> out.acceptReal(Double.NaN);
      case "inf", "infinity" -> out.acceptReal(Double.POSITIVE_INFINITY);
      case "-inf", "-infinity" -> out.acceptReal(Double.NEGATIVE_INFINITY);
      default -> NOT_A_NUMBER;
    };
  }
}
