package io.graphfeed.preprocess.internal.read;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Knows the classes and categories that programs write in several ways. */
public final class CategoryNames {
  // 3 as pandas writes it once its column has a gap, and as NumPy's savetxt does.
  private static final Pattern FLOAT =
      Pattern.compile("-?(0|[1-9]\\d{0,17})\\.0|-?\\d\\.\\d{18}e\\+(0\\d|1[0-5])");

  private CategoryNames() {}

  /** Equal for two spellings of one category. */
  public static String key(String spelling) {
    if (spelling.equalsIgnoreCase("true")) {
      return "true";
    }
    return spelling.equalsIgnoreCase("false") ? "false" : name(spelling);
  }

  /** The spelling, but an integer for a whole number that was written as a float. */
  public static String name(String spelling) {
    if (spelling.indexOf('.') < 0 || !FLOAT.matcher(spelling).matches()) {
      return spelling;
    }
    BigDecimal number = new BigDecimal(spelling).stripTrailingZeros();
    return number.scale() <= 0 ? number.toPlainString() : spelling;
  }

  /** A quick test: if it is false, the spelling is its own name. */
  public static boolean mayDiffer(byte[] text, int start, int end) {
    int length = end - start;
    return (length > 2 && text[end - 2] == '.') || (length > 4 && text[end - 3] == '+');
  }
}
