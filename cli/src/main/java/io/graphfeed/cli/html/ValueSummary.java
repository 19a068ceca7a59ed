package io.graphfeed.cli.html;

/** Accumulates the range, mean and deviation of finite values, and counts the others. */
final class ValueSummary {
  long zeros;
  long nans;
  long infinities;

  private long finite;
  private double min = Double.POSITIVE_INFINITY;
  private double max = Double.NEGATIVE_INFINITY;
  // Sums are taken around the first value, so that timestamps keep their deviation.
  private double origin;
  private double sum;
  private double squares;

  void add(double value) {
    if (Double.isNaN(value)) {
      nans++;
    } else if (Double.isInfinite(value)) {
      infinities++;
    } else {
      origin = finite++ == 0 ? value : origin;
      zeros += value == 0 ? 1 : 0;
      min = Math.min(min, value);
      max = Math.max(max, value);
      sum += value - origin;
      squares += (value - origin) * (value - origin);
    }
  }

  long count() {
    return finite + nans + infinities;
  }

  double min() {
    return finite == 0 ? Double.NaN : min;
  }

  double max() {
    return finite == 0 ? Double.NaN : max;
  }

  double mean() {
    return origin + sum / finite;
  }

  /** Of the population. */
  double deviation() {
    return Math.sqrt(Math.max(0, squares / finite - (sum / finite) * (sum / finite)));
  }
}
