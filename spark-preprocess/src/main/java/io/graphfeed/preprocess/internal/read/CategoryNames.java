package io.graphfeed.preprocess.internal.read;

import io.graphfeed.preprocess.internal.ids.Id;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Gives one name to a category that programs spell in several ways, such as 3 and 3.0. */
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

  /** Returns the spelling, except that a whole number written as a float becomes an integer. */
  public static String name(String spelling) {
    if (spelling.indexOf('.') < 0 || !FLOAT.matcher(spelling).matches()) {
      return spelling;
    }
    BigDecimal number = new BigDecimal(spelling).stripTrailingZeros();
    return number.scale() <= 0 ? number.toPlainString() : spelling;
  }

  /** The integer from 0 and below the limit that a name spells, or -1. */
  public static int integerBelow(int limit, String name) {
    Id id = Id.of(name);
    return id.isNumber() && id.number() >= 0 && id.number() < limit ? (int) id.number() : -1;
  }

  /** A quick test: if it is false, the spelling is its own name. */
  public static boolean mayDiffer(byte[] text, int start, int end) {
    int length = end - start;
    return (length > 2 && text[end - 2] == '.') || (length > 4 && text[end - 3] == '+');
  }
}
