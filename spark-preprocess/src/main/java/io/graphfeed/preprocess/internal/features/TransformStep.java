package io.graphfeed.preprocess.internal.features;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.ids.Id;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One transform in a feature's chain, such as imputing, scaling or one-hot encoding.
 *
 * @param numbers the constant to impute, or the edges of buckets
 * @param text the category to impute, or a separator
 * @param size the number of buckets, or of integer categories that keep their values
 */
public record TransformStep(
    Op op, List<Double> numbers, @Nullable String text, @Nullable Integer size)
    implements Serializable {
  static final int MAX_BUCKETS = 10_000;

  /** The most elements in a row of one-hot or multi-hot. */
  public static final int MAX_HOT_WIDTH = 1_000_000;

  /** A step's job. A chain has each at most once and in this order, but may impute later. */
  public enum Stage {
    IMPUTE,
    LOG,
    SCALE,
    BUCKET,
    ENCODE
  }

  /** What a step does. */
  public enum Op {
    IMPUTE_NUMBER(Stage.IMPUTE),
    IMPUTE_MEAN(Stage.IMPUTE),
    IMPUTE_MEDIAN(Stage.IMPUTE),
    IMPUTE_CATEGORY(Stage.IMPUTE),
    IMPUTE_MOST_FREQUENT(Stage.IMPUTE),
    LOG(Stage.LOG),
    LOG1P(Stage.LOG),
    STANDARDIZE(Stage.SCALE),
    MIN_MAX(Stage.SCALE),
    GIVEN_BUCKETS(Stage.BUCKET),
    FITTED_BUCKETS(Stage.BUCKET),
    ONE_HOT(Stage.ENCODE),
    MULTI_HOT(Stage.ENCODE),
    CATEGORY_INDEX(Stage.ENCODE);

    final Stage stage;

    Op(Stage stage) {
      this.stage = stage;
    }
  }

  public TransformStep {
    numbers = List.copyOf(numbers);
    require(numbers.stream().noneMatch(n -> n.isNaN()), "a transform cannot be given NaN");
    require(text == null || !text.isEmpty(), "a separator or a category cannot be empty");
    require(
        text == null || text.getBytes(UTF_8).length <= Id.MAX_BYTES,
        "a separator or a category has at most %d bytes",
        Id.MAX_BYTES);
    if (op.stage == Stage.BUCKET) {
      List<Double> edges = numbers;
      int count = size == null ? edges.size() + 1 : size;
      require(
          count >= 2 && count <= MAX_BUCKETS,
          "buckets makes 2 to %d buckets, not %d",
          MAX_BUCKETS,
          count);
      require(
          IntStream.range(1, edges.size()).allMatch(i -> edges.get(i - 1) < edges.get(i)),
          "the edges of buckets must increase, and %s do not",
          edges);
    } else if (size != null) {
      int most = op == Op.CATEGORY_INDEX ? Integer.MAX_VALUE : MAX_HOT_WIDTH;
      require(size >= 1 && size <= most, "a size is from 1 to %d, not %d", most, size);
    }
  }

  public static TransformStep of(Op op) {
    return new TransformStep(op, List.of(), null, null);
  }

  public int bucketCount() {
    return size == null ? numbers.size() + 1 : size;
  }

  /** Whether a logarithm takes this value. NaN passes through. */
  public boolean isInDomain(double value) {
    return Double.isNaN(value) || value > (op == Op.LOG ? 0 : -1);
  }

  /** The category that a constant imputes. */
  public String category() {
    return text != null ? text : Long.toString(numbers.get(0).longValue());
  }

  /** As a job file spells it. */
  @Override
  public String toString() {
    return TransformSyntax.show(TransformSyntax.of(this));
  }
}
