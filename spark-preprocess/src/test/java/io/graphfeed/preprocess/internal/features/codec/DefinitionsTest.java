package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.preprocess.Transform.buckets;
import static io.graphfeed.preprocess.Transform.categoryIndex;
import static io.graphfeed.preprocess.Transform.impute;
import static io.graphfeed.preprocess.Transform.imputeMean;
import static io.graphfeed.preprocess.Transform.imputeMedian;
import static io.graphfeed.preprocess.Transform.imputeMostFrequent;
import static io.graphfeed.preprocess.Transform.log;
import static io.graphfeed.preprocess.Transform.log1p;
import static io.graphfeed.preprocess.Transform.minMax;
import static io.graphfeed.preprocess.Transform.multiHot;
import static io.graphfeed.preprocess.Transform.named;
import static io.graphfeed.preprocess.Transform.oneHot;
import static io.graphfeed.preprocess.Transform.standardize;
import static io.graphfeed.preprocess.internal.features.codec.Encoded.feature;
import static io.graphfeed.preprocess.internal.features.codec.MemoryRows.list;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.preprocess.Feature;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class DefinitionsTest {
  private static void assertInvalid(String message, ThrowingCallable definition) {
    assertThatThrownBy(definition)
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aWrongChainIsRefusedAtOnce() {
    assertInvalid("log must come before standardize", () -> feature(standardize(), log()));
    assertInvalid("choose one of", () -> feature(standardize(), minMax()));
    assertInvalid("must come before {buckets: 3}", () -> feature(buckets(3), impute(0)));
    assertInvalid("must come before one_hot", () -> feature(oneHot(), imputeMostFrequent()));
    assertInvalid("only one_hot", () -> feature(buckets(3), categoryIndex()));
    assertInvalid("put buckets between", () -> feature(log(), oneHot()));
    assertInvalid("put buckets between", () -> feature(impute(0.5), oneHot()));
    assertInvalid("is for categories", () -> feature(imputeMostFrequent()));
    assertInvalid("stands alone", () -> feature(impute("a"), multiHot()));
    assertInvalid("impute after it", () -> feature(impute(0), log()));
    assertInvalid("not one of the categories", () -> feature(impute(3), oneHot(3)));
    assertInvalid("give it a size", () -> feature(multiHot()).width(3));
  }

  @Test
  void aTypeMustHoldWhatTheChainGives() {
    assertInvalid("fractions", () -> feature(log()).dtype(DType.INT32));
    assertInvalid("does not fit uint8", () -> feature().dtype(DType.UINT8).transform(impute(-1)));
    assertInvalid("reach 256", () -> feature(buckets(257)).dtype(DType.UINT8));
    assertInvalid("reach 2049", () -> feature(categoryIndex(2049)).dtype(DType.FLOAT16));
  }

  @Test
  void aJobFileSpellsEveryTransform() {
    Map.ofEntries(
            Map.entry(named("impute", 3), impute(3)),
            Map.entry(named("impute", "mean"), imputeMean()),
            Map.entry(named("impute", "median"), imputeMedian()),
            Map.entry(named("impute", "most_frequent"), imputeMostFrequent()),
            Map.entry(named("impute", Map.of("category", "mean")), impute("mean")),
            Map.entry(named("log", null), log()),
            Map.entry(named("log1p", null), log1p()),
            Map.entry(named("standardise", null), standardize()),
            Map.entry(named("min_max", null), minMax()),
            Map.entry(named("buckets", 4), buckets(4)),
            Map.entry(named("buckets", list(4, "Infinity")), buckets(4, POSITIVE_INFINITY)),
            Map.entry(named("one_hot", 5), oneHot(5)),
            Map.entry(named("multi_hot", "|"), multiHot("|")),
            Map.entry(named("multi_hot", Map.of("separator", " ", "size", 7)), multiHot(" ", 7)),
            Map.entry(named("category_index", null), categoryIndex()))
        .forEach((spelt, expected) -> assertThat(spelt).isEqualTo(expected));
  }

  @Test
  void aWrongNameOrArgumentIsExplained() {
    assertInvalid("did you mean 'one_hot'", () -> named("onehot", null));
    assertInvalid("did you mean 'mean'", () -> named("impute", "maen"));
    assertInvalid("did you mean 'separator'", () -> named("multi_hot", Map.of("seperator", "|")));
    assertInvalid("takes no argument", () -> named("log", 2));
    assertInvalid("a count or a list", () -> named("buckets", 2.5));
    assertInvalid("are numbers", () -> named("buckets", list(1, null)));
    assertInvalid("must increase", () -> buckets(1.0, 1.0));
    assertInvalid("2 to 10000", () -> buckets(1));
    assertInvalid("a size is from 1", () -> oneHot(0));
    assertInvalid("cannot be empty", () -> multiHot(""));
    assertInvalid("NaN", () -> impute(NaN));
  }

  @Test
  void aDefinitionIgnoresColumnNames() {
    Object definition = Codecs.feature(feature(log())).definition();
    assertThat(Codecs.feature(Feature.of("x", "b").transform(log())).definition())
        .isEqualTo(definition);
    assertThat(Codecs.feature(feature(log1p())).definition()).isNotEqualTo(definition);
  }
}
