package io.graphfeed.preprocess.internal.features.codec;

import io.graphfeed.preprocess.internal.features.TransformStep;
import io.graphfeed.preprocess.internal.features.TransformStep.Op;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Applies the leading transforms of a numeric feature, as far as they have been fitted. */
record NumericChain(List<Link> links) implements Serializable {
  static final NumericChain EMPTY = new NumericChain(List.of());

  /** The names of the statistics that a step needs. Each has its numbers column by column. */
  static List<String> statisticsOf(Op op) {
    return switch (op) {
      case IMPUTE_MEAN, IMPUTE_MEDIAN -> List.of("fill");
      case STANDARDIZE -> List.of("mean", "std");
      case MIN_MAX -> List.of("min", "max");
      case FITTED_BUCKETS -> List.of("edges");
      default -> List.of();
    };
  }

  /** A step with its statistics, or with the numbers that it was given. */
  record Link(TransformStep step, double[][] numbers) implements Serializable {}

  NumericChain plus(TransformStep step, double[]... statistics) {
    double[] given = step.numbers().stream().mapToDouble(Double::doubleValue).toArray();
    List<Link> longer = new ArrayList<>(links);
    longer.add(new Link(step, statistics.length > 0 ? statistics : new double[][] {given}));
    return new NumericChain(List.copyOf(longer));
  }

  /** Transforms a row in place, up to its bucket indexes. */
  void apply(double[] row) {
    for (Link link : links) {
      double[] first = link.numbers[0];
      double[] last = link.numbers[link.numbers.length - 1];
      int edges = link.step.bucketCount() - 1;
      switch (link.step.op()) {
        case IMPUTE_NUMBER -> Arrays.setAll(row, i -> Double.isNaN(row[i]) ? first[0] : row[i]);
        case IMPUTE_MEAN, IMPUTE_MEDIAN -> {
          for (int i = 0; i < row.length; i++) {
            row[i] = Double.isNaN(row[i]) ? first[i] : row[i];
          }
        }
        case LOG -> Arrays.setAll(row, i -> StrictMath.log(row[i]));
        case LOG1P -> Arrays.setAll(row, i -> StrictMath.log1p(row[i]));
        case STANDARDIZE -> {
          for (int i = 0; i < row.length; i++) {
            row[i] = ratio(row[i], first[i], last[i], 0);
          }
        }
        case MIN_MAX -> {
          for (int i = 0; i < row.length; i++) {
            row[i] = ratio(row[i], first[i], last[i], first[i]);
          }
        }
        case GIVEN_BUCKETS -> Arrays.setAll(row, i -> edgesPassed(first, 0, edges, row[i], true));
        // A value on a fitted edge takes the lower bucket, so mostly zeros get one of their own.
        case FITTED_BUCKETS ->
            Arrays.setAll(row, i -> edgesPassed(first, i * edges, edges, row[i], false));
        default -> {}
      }
    }
  }

  /** (value - origin) / (top - bottom), where a constant column is divided by one. */
  private static double ratio(double value, double origin, double top, double bottom) {
    double distance = value - origin;
    double unit = top - bottom;
    if (unit == 0 || Double.isInfinite(value)) {
      return distance;
    }
    return Double.isInfinite(distance) || Double.isInfinite(unit)
        ? (value / 2 - origin / 2) / (top / 2 - bottom / 2)
        : distance / unit;
  }

  private static int edgesPassed(
      double[] edges, int first, int count, double value, boolean orReached) {
    int low = 0;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      double edge = edges[first + middle];
      if (edge < value || (orReached && edge == value)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
