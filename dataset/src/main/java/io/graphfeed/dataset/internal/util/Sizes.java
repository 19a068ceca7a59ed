package io.graphfeed.dataset.internal.util;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Arithmetic and wording for counts and sizes. */
public final class Sizes {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,18})|(\\d{1,6}(?:\\.\\d{1,6})?)([kmgt])(?:i?b)?");

  private Sizes() {}

  public static long ceilDiv(long value, long divisor) {
    return -Math.floorDiv(-value, divisor);
  }

  public static long roundUp(long value, long multiple) {
    return ceilDiv(value, multiple) * multiple;
  }

  /** The number of bits that hold every value from 0 to {@code max}. */
  public static int bitsFor(long max) {
    return Long.SIZE - Long.numberOfLeadingZeros(Math.max(max, 0));
  }

  /** Reads a size such as {@code 1.5g}, in powers of 1,024 as the JVM and Spark do. */
  public static OptionalLong parse(String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      return OptionalLong.empty();
    }
    if (size.group(1) != null) {
      return OptionalLong.of(Long.parseLong(text));
    }
    int power = " kmgt".indexOf(size.group(3));
    return OptionalLong.of((long) Math.scalb(Double.parseDouble(size.group(2)), 10 * power));
  }

  /** Such as {@code 1.5 GiB}. */
  public static String bytes(long bytes) {
    int power = Math.max(0, bitsFor(bytes) - 1) / 10;
    return power == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), " KMGTPE".charAt(power));
  }
}
