package io.graphfeed.preprocess.internal.features.stats;

import java.util.Arrays;

/** The least and the largest value of each column. */
public final class MinMax implements ColumnStatistic {
  private static final long serialVersionUID = 1;

  public final double[] min;
  public final double[] max;

  public MinMax(int columns) {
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
  public void merge(ColumnStatistic statistic) {
    MinMax other = (MinMax) statistic;
    Arrays.setAll(min, i -> Math.min(min[i], other.min[i]));
    Arrays.setAll(max, i -> Math.max(max[i], other.max[i]));
  }

  @Override
  public boolean isEmpty(int column) {
    return min[column] > max[column];
  }
}
