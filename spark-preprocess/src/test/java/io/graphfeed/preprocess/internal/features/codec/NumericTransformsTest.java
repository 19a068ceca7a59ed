package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.preprocess.Transform.buckets;
import static io.graphfeed.preprocess.Transform.impute;
import static io.graphfeed.preprocess.Transform.imputeMean;
import static io.graphfeed.preprocess.Transform.imputeMedian;
import static io.graphfeed.preprocess.Transform.log;
import static io.graphfeed.preprocess.Transform.log1p;
import static io.graphfeed.preprocess.Transform.minMax;
import static io.graphfeed.preprocess.Transform.oneHot;
import static io.graphfeed.preprocess.Transform.standardize;
import static io.graphfeed.preprocess.internal.features.codec.Encoded.feature;
import static io.graphfeed.preprocess.internal.features.codec.Encoded.read;
import static io.graphfeed.preprocess.internal.features.codec.MemoryRows.NULL_ARRAY;
import static io.graphfeed.preprocess.internal.features.codec.MemoryRows.list;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.Feature;
import io.graphfeed.preprocess.Transform;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NumericTransformsTest {
  @TempDir Path folder;

  private double[] stored(Feature feature, Object... rows) {
    return read(feature, rows).fit().values(folder);
  }

  private static void assertBadRow(Feature feature, Object row, String message) {
    assertThatThrownBy(() -> read(feature, row))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("row 0")
        .hasMessageContaining(message);
  }

  @Test
  void scalesEachColumnByItsFiniteValues() {
    Object[] rows = {list(1, 7), list(5, 7), list(NaN, NEGATIVE_INFINITY)};
    assertThat(stored(feature(standardize()), rows))
        .containsExactly(-1, 0, 1, 0, NaN, NEGATIVE_INFINITY);
    assertThat(stored(feature(minMax()), rows)).containsExactly(0, 0, 1, 0, NaN, NEGATIVE_INFINITY);
    assertThat(stored(feature(minMax()), -Double.MAX_VALUE, 0, Double.MAX_VALUE))
        .containsExactly(0, 0.5, 1);
  }

  @Test
  void rowsOutsideTheFitAreNotClipped() {
    assertThat(read(feature(minMax()), 2, 4, 8).fit(2, 1, 0).values(folder, 0, 1, 2, -1))
        .containsExactly(0, 1, 3, 0);
    Encoded far = read(feature(minMax()).dtype(DType.FLOAT16), 0, 1, 1e6).fit(2, 1, 0);
    assertThatThrownBy(() -> far.values(folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("feature 'x'", "does not fit float16");
  }

  @Test
  void imputesNullsNaNsAndAbsentRows() {
    assertThat(read(feature(imputeMean()), 1, null, 2, NaN, 9).fit().values(folder, 0, 1, 3, -1))
        .containsExactly(1, 4, 4, 4);
    assertThat(stored(feature(imputeMedian()), 1, null, 4)).containsExactly(1, 2.5, 4);
    assertThat(stored(feature(imputeMedian()).dtype(DType.INT8), 1, null, 4))
        .containsExactly(1, 1, 4);
    assertThat(stored(feature(minMax(), impute(-1)), 1, null, 4)).containsExactly(0, -1, 1);
    assertThat(stored(feature(impute(0), minMax()), 1, null, 4)).containsExactly(0.25, 0, 1);
    assertBadRow(feature(standardize()), null, "is missing");
    assertBadRow(feature(impute(0)), 16_777_217, "would be rounded");
    assertBadRow(feature(impute(0)).dtype(DType.INT8), 0.5, "is not an int8");
    assertBadRow(feature(impute(0)).dtype(DType.INT64), (1L << 53) + 1, "2^53");
  }

  @Test
  void aNullArrayTakesItsWidthFromOtherRows() {
    Feature x = feature(imputeMean());
    assertThat(stored(x, list(1, NULL_ARRAY, 2), list(3, new float[] {4, 5}, 6), NULL_ARRAY))
        .containsExactly(1, 4, 5, 2, 3, 4, 5, 6, 2, 4, 5, 4);
    assertThat(stored(feature(impute(7)).width(2), NULL_ARRAY)).containsExactly(7, 7);
    assertBadRow(x, list(NULL_ARRAY, 1, NULL_ARRAY), "a feature of its own");
    assertBadRow(x.width(1), list(1, 2, NULL_ARRAY), "its width is 1");
    assertThatThrownBy(() -> stored(x, 1, list(1, 2, NULL_ARRAY)))
        .hasMessageContaining("more than the others' 1 values");
  }

  @Test
  void logarithmsRefuseARowAsItIsRead() {
    assertThat(stored(feature(log()), 1, Math.E, POSITIVE_INFINITY, NaN))
        .containsExactly(0, 1, POSITIVE_INFINITY, NaN);
    assertThat(stored(feature(log1p(), imputeMean()), 0, null, Math.expm1(2)))
        .containsExactly(0, 1, 2);
    assertBadRow(feature(imputeMean(), log()), 0, "is not positive");
    assertBadRow(feature(log1p()), -1, "is not above -1");
  }

  @Test
  void bucketsGiveIndexesOrOneHot() {
    Feature given = feature(buckets(0.0, 10.0));
    assertThat(stored(given, NEGATIVE_INFINITY, -0.0, 9.5, 10, POSITIVE_INFINITY))
        .containsExactly(0, 1, 1, 2, 2);
    assertThat(Codecs.feature(given).dtype()).isEqualTo(DType.INT64);
    assertThat(stored(given.transform(oneHot()), list(5, -5))).containsExactly(0, 1, 0, 1, 0, 0);
    assertThat(stored(feature(buckets(3)), 60, 10, 50, 20, 40, 30))
        .containsExactly(2, 0, 2, 0, 1, 1);
    assertThat(stored(feature(buckets(2)), 0, 0, 0, 5)).containsExactly(0, 0, 0, 1);
    assertBadRow(given, NaN, "impute first");
  }

  @Test
  void aFitNeedsAValueAndABoundedWidth() {
    for (Transform step : List.of(imputeMean(), imputeMedian(), standardize(), minMax())) {
      assertThatThrownBy(() -> stored(feature(step).fitOnTrain(), list(1, NaN)))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("no training row has a value at position 1");
    }
    assertThatThrownBy(() -> stored(feature(standardize()), (Object) new float[32_769]))
        .hasMessageContaining("at most 32768");
  }

  @Test
  void aReplayKeepsTheStatisticsAndRefusesChanges() {
    Feature x = feature(standardize(), impute(NEGATIVE_INFINITY));
    Encoded earlier = read(x, 1, 5).fit();
    assertThat(read(x, 7, null).replaying(earlier).values(folder))
        .containsExactly(2, NEGATIVE_INFINITY);
    assertThat(read(x, NULL_ARRAY).replaying(earlier).codec().rowShape()).containsExactly(1);
    Map.of(
            "a width of 2, but 1", read(x, list(1, 2)),
            "the type float64, but float32", read(x.dtype(DType.FLOAT64), 1),
            "[min_max], but [standardize, {impute: -Infinity}]", read(feature(minMax()), 1))
        .forEach(
            (message, changed) ->
                assertThatThrownBy(() -> changed.replaying(earlier))
                    .isInstanceOf(InvalidOptionException.class)
                    .hasMessageContaining(message));
  }
}
