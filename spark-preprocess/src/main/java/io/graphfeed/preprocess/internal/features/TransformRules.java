package io.graphfeed.preprocess.internal.features;

import io.graphfeed.preprocess.internal.features.TransformStep.Op;
import io.graphfeed.preprocess.internal.features.TransformStep.Stage;
import io.graphfeed.preprocess.internal.read.CategoryNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a feature's transforms and dtype go together. Methods return null, or the problem.
 */
public final class TransformRules {
  private TransformRules() {}

  static @Nullable String problemOf(FeatureSpec spec) {
    List<TransformStep> steps = spec.steps();
    for (int later = 1; later < steps.size(); later++) {
      for (TransformStep earlier : steps.subList(0, later)) {
        String problem = ofPair(earlier, steps.get(later));
        if (problem != null) {
          return problem;
        }
      }
    }
    if (steps.isEmpty()) {
      return null;
    }
    return spec.isCategorical() ? ofCategories(spec) : ofNumbers(spec);
  }

  private static @Nullable String ofPair(TransformStep earlier, TransformStep later) {
    Stage first = earlier.op().stage;
    Stage second = later.op().stage;
    if (first == second) {
      return "choose one of " + earlier + " and " + later;
    }
    if (first.compareTo(second == Stage.IMPUTE ? Stage.BUCKET : second) >= 0) {
      return later + " must come before " + earlier;
    }
    if (first == Stage.BUCKET && !later.equals(TransformStep.of(Op.ONE_HOT))) {
      return "only one_hot, with no size, can follow buckets";
    }
    if (earlier.op() == Op.IMPUTE_NUMBER
        && second == Stage.LOG
        && !later.isInDomain(earlier.numbers().get(0))) {
      return later + " cannot take the value of " + earlier + "; impute after it";
    }
    return null;
  }

  private static @Nullable String ofCategories(FeatureSpec spec) {
    TransformStep encoder = spec.last();
    if (encoder.op() == Op.MULTI_HOT && spec.width() != Codec.ANY_WIDTH) {
      return "multi_hot takes any number of values, so it has no width; give it a size";
    }
    for (TransformStep step : spec.steps().subList(0, spec.steps().size() - 1)) {
      if (encoder.op() == Op.MULTI_HOT) {
        return "multi_hot stands alone, and cannot follow " + step;
      }
      boolean constant =
          step.op() == Op.IMPUTE_CATEGORY
              || (step.op() == Op.IMPUTE_NUMBER && step.numbers().get(0) % 1 == 0);
      if (!constant && step.op() != Op.IMPUTE_MOST_FREQUENT) {
        return step + " gives numbers and " + encoder + " takes categories; put buckets between";
      }
      if (constant
          && encoder.size() != null
          && CategoryNames.integerBelow(encoder.size(), step.category()) < 0) {
        return step + " is not one of the categories of " + encoder;
      }
    }
    Integer size = encoder.size();
    return spec.storesIndexes() && size != null ? ofLargestIndex(spec, size) : null;
  }

  private static @Nullable String ofNumbers(FeatureSpec spec) {
    for (TransformStep step : spec.steps()) {
      if (step.op() == Op.IMPUTE_CATEGORY || step.op() == Op.IMPUTE_MOST_FREQUENT) {
        return step
            + " is for categories; only one_hot or category_index can follow it, and one must";
      }
      boolean fractional =
          step.op() == Op.IMPUTE_MEAN
              || step.op().stage == Stage.LOG
              || step.op().stage == Stage.SCALE;
      if (fractional && !spec.has(Stage.BUCKET) && !spec.dtype().isFloatingPoint()) {
        return step + " gives fractions, which " + spec.dtype() + " cannot hold";
      }
    }
    TransformStep last = spec.last();
    if (last.op() == Op.IMPUTE_NUMBER) {
      String problem = ElementBytes.putReal(spec.dtype(), last.numbers().get(0), new ValueColumn());
      return problem == null ? null : "the value of " + last + " " + problem;
    }
    return spec.storesIndexes() ? ofLargestIndex(spec, last.bucketCount() - 1) : null;
  }

  public static @Nullable String ofLargestIndex(FeatureSpec spec, long index) {
    return index <= ElementBytes.largestIndex(spec.dtype())
        ? null
        : "its indexes reach " + index + ", which " + spec.dtype() + " cannot hold";
  }
}
