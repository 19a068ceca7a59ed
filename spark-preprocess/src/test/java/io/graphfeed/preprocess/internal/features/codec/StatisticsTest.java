package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.preprocess.Transform.buckets;
import static io.graphfeed.preprocess.Transform.imputeMean;
import static io.graphfeed.preprocess.Transform.imputeMedian;
import static io.graphfeed.preprocess.Transform.minMax;
import static io.graphfeed.preprocess.Transform.oneHot;
import static io.graphfeed.preprocess.Transform.standardize;
import static io.graphfeed.preprocess.internal.features.codec.Encoded.feature;
import static io.graphfeed.preprocess.internal.features.codec.Encoded.read;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.Transform;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fitted numbers against naive references, on columns that break floating-point sums. */
class StatisticsTest {
  private static final MathContext PRECISION = new MathContext(80);

  private static double[][] columns(int rows) {
    Random random = new Random(rows);
    return Stream.<DoubleSupplier>of(
            random::nextGaussian,
            () -> 1e9 + random.nextDouble() * 1e-3,
            () -> Math.scalb(random.nextGaussian(), random.nextInt(2000) - 1000),
            () -> Double.MAX_VALUE * (2 * random.nextDouble() - 1),
            () -> Double.MIN_VALUE * random.nextInt(1000),
            () -> random.nextInt(10) < 8 ? 0 : random.nextInt(5),
            () -> -0.1)
        .map(source -> DoubleStream.generate(source).limit(rows).toArray())
        .toArray(double[][]::new);
  }

  private static Encoded table(double[][] columns, Transform... transforms) {
    Object[] rows =
        IntStream.range(0, columns[0].length)
            .mapToObj(row -> Stream.of(columns).map(column -> column[row]).toList())
            .toArray();
    return read(feature(transforms).dtype(DType.FLOAT64), rows);
  }

  @ParameterizedTest
  @CsvSource({"1", "2", "301"})
  void meansAndDeviationsAreRightToTheLastPlace(int rows) {
    double[][] columns = columns(rows);
    Encoded x = table(columns, standardize()).fit(rows, 7, 1);
    BigDecimal n = BigDecimal.valueOf(rows);
    for (int i = 0; i < columns.length; i++) {
      List<BigDecimal> values = DoubleStream.of(columns[i]).mapToObj(BigDecimal::new).toList();
      BigDecimal mean = values.stream().reduce(BigDecimal::add).orElseThrow().divide(n, PRECISION);
      BigDecimal squares =
          values.stream()
              .map(value -> value.round(PRECISION).subtract(mean, PRECISION).pow(2))
              .reduce(BigDecimal.ZERO, (a, b) -> a.add(b, PRECISION));
      assertNear(x.statistic("mean")[i], mean);
      assertNear(x.statistic("std")[i], squares.divide(n, PRECISION).sqrt(PRECISION));
    }
  }

  // An exact tie between two doubles may go either way.
  private static void assertNear(double found, BigDecimal exact) {
    assertThat(found)
        .isBetween(Math.nextDown(exact.doubleValue()), Math.nextUp(exact.doubleValue()));
  }

  @ParameterizedTest
  @CsvSource({"1, 3", "2, 2", "1001, 4", "4000, 10", "3000, 2000"})
  void quantilesAreThoseOfASort(int rows, int count) {
    double[][] columns = columns(rows);
    double[] medians = table(columns, imputeMedian()).fit(rows, 3, 1).statistic("fill");
    double[] edges = table(columns, buckets(count)).fit(rows, 3, 2).statistic("edges");
    for (int i = 0; i < columns.length; i++) {
      double[] sorted = DoubleStream.of(columns[i]).sorted().toArray();
      BigDecimal middle =
          new BigDecimal(sorted[(rows - 1) / 2]).add(new BigDecimal(sorted[rows / 2]));
      assertThat(medians[i]).isEqualTo(middle.multiply(new BigDecimal("0.5")).doubleValue());
      for (int k = 1; k < count; k++) {
        assertThat(edges[i * (count - 1) + k - 1])
            .isEqualTo(sorted[(int) Math.ceil((double) k * rows / count) - 1]);
      }
    }
  }

  @Test
  void noOrderOrPartitioningChangesABit(@TempDir Path folder) {
    double[][] columns = columns(500);
    Stream.of(columns).forEach(column -> Arrays.fill(column, 100, 150, NaN));
    for (Transform[] chain :
        new Transform[][] {
          {imputeMean(), standardize()},
          {minMax(), imputeMedian()},
          {imputeMedian(), standardize(), buckets(5), oneHot()}
        }) {
      Encoded unfitted = table(columns, chain);
      Encoded whole = unfitted.fit();
      assertThat(DoubleStream.of(whole.values(folder))).allMatch(Double::isFinite);
      for (int parts : new int[] {1, 7, 20}) {
        assertThat(unfitted.fit(500, parts, parts).codec().state())
            .isEqualTo(whole.codec().state());
      }
      Encoded replayed = unfitted.replaying(whole);
      assertThat(replayed.codec().state()).isEqualTo(whole.codec().state());
      assertThat(replayed.bytes(folder)).isEqualTo(whole.bytes(folder));
    }
  }
}
