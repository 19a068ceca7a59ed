package io.graphfeed.loader.internal.sample.ranked;

/**
 * Blends two uniform variates through their Gaussian quantiles, for LABOR's batch dependency. It
 * uses fixed point, so that every device gets the same bits. Variates are unsigned. {@code
 * random.cuh} repeats it.
 */
public final class Gaussian {
  /** The value 1 of a weight and of a quantile. */
  public static final int ONE = 1 << 16;

  private static final int CELL_BITS = 12;
  private static final int CELLS = 1 << CELL_BITS;
  // Brings the largest blend, 5.2 * ONE * ONE, inside an int32.
  private static final int BLEND_SHIFT = 4;
  private static final int NEWTON_STEPS = 7;
  private static final int[] QUANTILES = computeQuantiles();

  private Gaussian() {}

  /** The standard normal quantile at the middle of each of 4,096 equally likely cells. */
  public static int[] quantiles() {
    return QUANTILES.clone();
  }

  /** The weighted sum of the quantiles of two uniform variates. */
  static int blend(int first, long cosine, int second, long sine) {
    long sum = cosine * quantile(first) + sine * quantile(second);
    return (int) (sum >> BLEND_SHIFT) ^ Integer.MIN_VALUE;
  }

  private static int quantile(int uniform) {
    // The mask changes nothing, but spares the range check.
    return QUANTILES[(uniform >>> (Integer.SIZE - CELL_BITS)) & (QUANTILES.length - 1)];
  }

  // Newton's method from the cell before. Java's arithmetic and StrictMath are the same anywhere.
  private static int[] computeQuantiles() {
    int[] quantiles = new int[CELLS];
    double x = 0;
    for (int i = 0; i < CELLS / 2; i++) {
      double area = (i + 0.5) / CELLS;
      for (int step = 0; step < NEWTON_STEPS; step++) {
        x += area / density(x) - areaOverDensity(x);
      }
      quantiles[CELLS / 2 + i] = (int) Math.round(x * ONE);
      quantiles[CELLS / 2 - 1 - i] = -quantiles[CELLS / 2 + i];
    }
    return quantiles;
  }

  /** The share of a standard normal distribution that is under {@code x}. */
  static double below(double x) {
    return 0.5 + density(x) * areaOverDensity(x);
  }

  private static double density(double x) {
    return StrictMath.exp(-x * x / 2) / StrictMath.sqrt(2 * Math.PI);
  }

  /** The normal curve's area from 0 to x over its height at x, by the Taylor series. */
  private static double areaOverDensity(double x) {
    double sum = 0;
    double term = x;
    for (int n = 3; sum + term != sum; n += 2) {
      sum += term;
      term *= x * x / n;
    }
    return sum;
  }
}
