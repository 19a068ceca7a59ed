package io.graphfeed.preprocess.internal.features.codec;

import io.graphfeed.preprocess.internal.features.Fit;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.features.stats.ColumnStatistic;

/** Feeds a tally with the finite values that come out of the steps fitted so far. */
final class NumericFit implements Fit {
  private static final long serialVersionUID = 1;

  final ColumnStatistic tally;
  private final NumericCodec codec;
  private final double[] values;

  NumericFit(NumericCodec codec, ColumnStatistic tally) {
    this.codec = codec;
    this.tally = tally;
    this.values = new double[codec.width()];
  }

  @Override
  public void add(ValueColumn raw, int row) {
    if (row < 0 || raw.isAbsent(row)) {
      return;
    }
    codec.transform(raw, row, values);
    for (int column = 0; column < values.length; column++) {
      if (Double.isFinite(values[column])) {
        tally.add(column, values[column]);
      }
    }
  }

  @Override
  public Fit merge(Fit other) {
    tally.merge(((NumericFit) other).tally);
    return this;
  }
}
