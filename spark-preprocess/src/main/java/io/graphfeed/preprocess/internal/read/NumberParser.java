package io.graphfeed.preprocess.internal.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Parses feature values from text, keeping integers apart from reals so that none is rounded. */
public final class NumberParser {
  public static final String NOT_A_NUMBER = "is not a number";

  // Room for every digit of any float64.
  private static final int MAX_BYTES = 1100;
  private static final int EXACT_DIGITS = 15;
  private static final double[] POWERS_OF_TEN = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };

  private static final NumberSink ANY =
      new NumberSink() {
        @Override
        public @Nullable String acceptInteger(long value) {
          return null;
        }

        @Override
        public @Nullable String acceptReal(double value) {
          return null;
        }
      };

  private NumberParser() {}

  public static boolean isNumber(byte[] text, int start, int end, char point) {
    return parsePlain(text, start, end, point, ANY) == null;
  }

  /** Returns null, or what is wrong with the value. {@code point} is the decimal mark. */
  public static @Nullable String parse(
      byte[] text, int start, int end, char point, NumberSink out) {
    return out.acceptText(text, start, end, point);
  }

  /** The same for a number as a program writes it, to which no table's notation applies. */
  public static @Nullable String parsePlain(
      byte[] text, int start, int end, char point, NumberSink out) {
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
        return end - start > MAX_BYTES
            ? NOT_A_NUMBER
            : parseSlowly(new String(text, start, end - start, ISO_8859_1), point, out);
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

  private static @Nullable String parseSlowly(String spelling, char point, NumberSink out) {
    if (point != '.' && spelling.contains(".")) {
      return NOT_A_NUMBER;
    }
    String text = spelling.replace(point, '.');
    int first = afterSign(text, 0);
    int at = afterDigits(text, first);
    if (at == text.length() && at > first) {
      try {
        return out.acceptInteger(Long.parseLong(text));
      } catch (NumberFormatException e) {
        return "does not fit int64";
      }
    }
    if (isReal(text, first, at)) {
      double value = Double.parseDouble(text);
      return Double.isFinite(value) ? out.acceptReal(value) : "does not fit float64";
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> out.acceptInteger(1);
      case "false" -> out.acceptInteger(0);
      case "nan" -> out.acceptReal(Double.NaN);
      case "inf", "infinity" -> out.acceptReal(Double.POSITIVE_INFINITY);
      case "-inf", "-infinity" -> out.acceptReal(Double.NEGATIVE_INFINITY);
      default -> NOT_A_NUMBER;
    };
  }

  /** Stricter than parseDouble, which also takes 1f and 0x1p3. The whole part is given. */
  private static boolean isReal(String text, int first, int wholeEnd) {
    boolean point = text.startsWith(".", wholeEnd);
    int at = point ? afterDigits(text, wholeEnd + 1) : wholeEnd;
    if (at - first == (point ? 1 : 0)) {
      return false;
    }
    if (text.startsWith("e", at) || text.startsWith("E", at)) {
      int exponent = afterSign(text, at + 1);
      return exponent < text.length() && afterDigits(text, exponent) == text.length();
    }
    return at == text.length();
  }

  private static int afterSign(String text, int at) {
    return text.startsWith("-", at) || text.startsWith("+", at) ? at + 1 : at;
  }

  private static int afterDigits(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }
}
