package io.graphfeed.dataset.internal.util;

/**
 * Comparisons as arithmetic, for hot loops whose random data would make branches mispredicted. The
 * difference of two arguments must not overflow.
 */
public final class Branchless {
  private Branchless() {}

  public static long oneIfLess(long value, long limit) {
    return (value - limit) >>> 63;
  }

  /** {@code value < limit ? result : 0}. */
  public static long ifLess(long value, long limit, long result) {
    return result & ((value - limit) >> 63);
  }

  public static long min(long first, long second) {
    return second + ifLess(first, second, first - second);
  }

  /** Negative unless {@code 0 <= value < limit}. Many results can be joined by OR. */
  public static long negativeIfOutside(long value, long limit) {
    return value | (limit - 1 - value);
  }
}
