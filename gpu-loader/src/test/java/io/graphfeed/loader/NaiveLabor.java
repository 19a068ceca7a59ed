package io.graphfeed.loader;

import static io.graphfeed.loader.NaiveSampler.hash;

import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** LABOR's part of {@code docs/sampling.md}, by sorting. It shares no product code. */
record NaiveLabor(boolean layerDependency, int batchDependency) {
  private static final long[] QUANTILES = quantiles();

  /** The offsets of the chosen edges. */
  List<Integer> choose(long seed, long batchesSoFar, int hop, int[] column, int fanout) {
    long[] variates =
        IntStream.of(column).mapToLong(node -> variate(seed, batchesSoFar, hop, node)).toArray();
    return IntStream.range(0, column.length)
        .boxed()
        .sorted(Comparator.<Integer>comparingLong(at -> variates[at]).thenComparing(at -> at))
        .limit(fanout < 0 ? column.length : fanout)
        .sorted()
        .toList();
  }

  private long variate(long seed, long batchesSoFar, int hop, long node) {
    long period = batchesSoFar / batchDependency;
    double angle = Math.PI / 2 * (double) (batchesSoFar % batchDependency) / batchDependency;
    long cosine = Math.round(65_536 * StrictMath.cos(angle));
    long sine = Math.round(65_536 * StrictMath.sin(angle));
    long first = uniform(seed, period, hop, node);
    if (sine == 0) {
      return first;
    }
    long second = uniform(seed, period + 1, hop, node);
    long sum = cosine * QUANTILES[(int) (first >> 20)] + sine * QUANTILES[(int) (second >> 20)];
    return Math.floorDiv(sum, 16) + (1L << 31);
  }

  private long uniform(long seed, long period, int hop, long node) {
    long key = hash(hash(hash(hash(seed, 1), period), layerDependency ? 0 : hop), 0);
    return murmur(murmur(node ^ key) + (node >>> 32) + (key >>> 32));
  }

  private static long murmur(long value) {
    long mask = 0xFFFFFFFFL;
    long x = value & mask;
    x = ((x ^ (x >> 16)) * 0x85EBCA6BL) & mask;
    x = ((x ^ (x >> 13)) * 0xC2B2AE35L) & mask;
    return x ^ (x >> 16);
  }

  /** Follows the quantile function's slope out from the median, by Runge and Kutta's method. */
  static long[] quantiles() {
    DoubleUnaryOperator slope = x -> Math.sqrt(2 * Math.PI) * Math.exp(x * x / 2);
    int stepsPerCell = 256;
    double width = 1.0 / 4096 / stepsPerCell;
    long[] quantiles = new long[4096];
    double x = 0;
    for (int cell = 0; cell < 2048; cell++) {
      for (int step = cell == 0 ? stepsPerCell / 2 : 0; step < stepsPerCell; step++) {
        double a = slope.applyAsDouble(x);
        double b = slope.applyAsDouble(x + width * a / 2);
        double c = slope.applyAsDouble(x + width * b / 2);
        x += width * (a + 2 * b + 2 * c + slope.applyAsDouble(x + width * c)) / 6;
      }
      quantiles[2048 + cell] = Math.round(65_536 * x);
      quantiles[2047 - cell] = Math.round(-65_536 * x);
    }
    return quantiles;
  }
}
