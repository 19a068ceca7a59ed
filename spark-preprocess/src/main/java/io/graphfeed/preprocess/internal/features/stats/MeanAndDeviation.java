package io.graphfeed.preprocess.internal.features.stats;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;

/** Means and standard deviations, from exact sums of the values and of their squares. */
public final class MeanAndDeviation implements ColumnStatistic {
  private static final long serialVersionUID = 1;

  // Every double is a multiple of 2^-1074, and is below 2^2098 of these units.
  private static final int UNIT_BITS = 1074;
  private static final int VALUE_BITS = 2098;
  private static final long LEADING_ONE = 1L << 52;
  private static final MathContext PRECISION = new MathContext(60);

  private final long[] counts;
  private final ExactSums values;
  private final ExactSums squares;

  public MeanAndDeviation(int columns) {
    counts = new long[columns];
    values = new ExactSums(columns, VALUE_BITS);
    squares = new ExactSums(columns, 2 * VALUE_BITS);
  }

  @Override
  public void add(int column, double value) {
    long bits = Double.doubleToRawLongBits(value);
    int exponent = (int) (bits >>> 52) & 0x7FF;
    long significand = (bits & (LEADING_ONE - 1)) | (exponent == 0 ? 0 : LEADING_ONE);
    int shift = Math.max(0, exponent - 1);
    counts[column]++;
    values.add(column, signOf(bits), significand, shift);
    // The square has up to 106 bits, and is added as its low 63 and the rest.
    long low = significand * significand;
    long high = (Math.multiplyHigh(significand, significand) << 1) | (low >>> 63);
    squares.add(column, 1, low & Long.MAX_VALUE, 2 * shift);
    squares.add(column, 1, high, 2 * shift + 63);
  }

  /** Returns -1 or 1 without a branch, which mixed signs would mispredict. */
  private static long signOf(long bits) {
    return (bits >> 63) | 1;
  }

  @Override
  public void merge(ColumnStatistic statistic) {
    MeanAndDeviation other = (MeanAndDeviation) statistic;
    for (int i = 0; i < counts.length; i++) {
      counts[i] += other.counts[i];
    }
    values.merge(other.values);
    squares.merge(other.squares);
  }

  @Override
  public boolean isEmpty(int column) {
    return counts[column] == 0;
  }

  public double mean(int column) {
    return perValue(values.sum(column), 0, column);
  }

  /** Of the population, as in NumPy and scikit-learn. */
  public double deviation(int column) {
    BigInteger spread =
        squares
            .sum(column)
            .multiply(BigInteger.valueOf(counts[column]))
            .subtract(values.sum(column).pow(2));
    // The root keeps 256 bits, however large or small the spread is.
    int scale = 256 - spread.bitLength() / 2;
    return perValue(spread.shiftLeft(2 * scale).sqrt(), scale, column);
  }

  /** Divides a number of units, times 2^scale, by the column's count. */
  private double perValue(BigInteger units, int scale, int column) {
    int shift = UNIT_BITS + scale;
    BigInteger divisor = BigInteger.valueOf(counts[column]).shiftLeft(Math.max(0, shift));
    return new BigDecimal(units.shiftLeft(Math.max(0, -shift)))
        .divide(new BigDecimal(divisor), PRECISION)
        .doubleValue();
  }
}
