package io.graphfeed.preprocess.internal.read;

/**
 * Reads floats as integers, since pandas turns an integer column with a missing value into floats.
 */
public final class WholeFloats {
  public static final String INEXACT = "is not an exact integer";

  private WholeFloats() {}

  /** Whether the value is an integer that its type, of this many bytes, cannot have rounded. */
  public static boolean isExactInteger(double value, int bytes) {
    double limit = bytes == Double.BYTES ? 0x1p53 : bytes == Float.BYTES ? 0x1p24 : 0x1p11;
    return value == Math.rint(value) && Math.abs(value) < limit;
  }

  public static String spelling(double value, int bytes) {
    if (isExactInteger(value, bytes)) {
      return Long.toString((long) value);
    }
    return bytes == Double.BYTES ? Double.toString(value) : Float.toString((float) value);
  }
}
