package io.graphfeed.preprocess.internal.values;

import java.util.Arrays;

/** The least and the largest value of each column. */
final class Extremes implements Tally {
  private static final long serialVersionUID = 1;

  final double[] min;
  final double[] max;

  Extremes(int columns) {
    min = new double[columns];
    max = new double[columns];
    Arrays.fill(min, Double.POSITIVE_INFINITY);
    Arrays.fill(max, Double.NEGATIVE_INFINITY);
  }

  @Override
  public void add(int column, double value) {
    min[column] = Math.min(min[column], value);
    max[column] = Math.max(max[column], value);
  }

  @Override
  public void merge(Tally tally) {
    Extremes other = (Extremes) tally;
    Arrays.setAll(min, i -> Math.min(min[i], other.min[i]));
    Arrays.setAll(max, i -> Math.max(max[i], other.max[i]));
  }

  @Override
  public boolean isEmpty(int column) {
    return min[column] > max[column];
  }
}
