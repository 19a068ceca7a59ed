package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.preprocess.internal.features.stats.MeanAndDeviation;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits a column of arrays of numbers, both by position and by a summary of each. */
final class VectorProfile implements Serializable {
  private static final long serialVersionUID = 1;
  static final List<String> SUMMARY = List.of("length", "mean", "min", "max");
  static final int LONGEST = 1 << 13;

  final MeanAndDeviation summaries = new MeanAndDeviation(SUMMARY.size());
  @Nullable MeanAndDeviation positions;

  /** That of all arrays but empty ones, while it does not vary. */
  int length;

  boolean varies;
  boolean gaps;
  boolean empties;

  /** The values of {@link #SUMMARY}. All but the length are NaN if no element is there. */
  static double[] summary(double[] values) {
    double[] finite = Arrays.stream(values).filter(Double::isFinite).toArray();
    double sum = 0;
    double min = finite.length == 0 ? Double.NaN : finite[0];
    double max = min;
    for (double value : finite) {
      sum += value;
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
    return new double[] {values.length, sum / finite.length, min, max};
  }

  void add(double[] values, boolean fitted) {
    meet(values.length);
    if (!fitted) {
      return;
    }
    empties |= values.length == 0;
    gaps |= addFinite(values, positions);
    addFinite(summary(values), summaries);
  }

  private static boolean addFinite(double[] values, @Nullable MeanAndDeviation moments) {
    boolean gaps = false;
    for (int i = 0; i < values.length; i++) {
      if (!Double.isFinite(values[i])) {
        gaps = true;
      } else if (moments != null) {
        moments.add(i, values[i]);
      }
    }
    return gaps;
  }

  private void meet(int other) {
    varies |= other > LONGEST || (length > 0 && other > 0 && other != length);
    length = Math.max(length, other);
    if (varies) {
      positions = null;
    } else if (positions == null && length > 0) {
      positions = new MeanAndDeviation(length);
    }
  }

  void merge(VectorProfile other) {
    varies |= other.varies;
    meet(other.length);
    if (positions != null && other.positions != null) {
      positions.merge(other.positions);
    }
    summaries.merge(other.summaries);
    gaps |= other.gaps;
    empties |= other.empties;
  }
}
