package io.graphfeed.preprocess.internal.write;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.attributes.AttributeRange;
import io.graphfeed.preprocess.internal.attributes.RowFlags;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.Fit;
import io.graphfeed.preprocess.internal.features.FitRows;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/**
 * Fits one feature's transforms on the rows that it may see: all, the training rows or the past.
 *
 * @param validationFrom the earliest time at which a validation split starts, if any is by time
 * @param unit what times count, if that is known
 */
record FeatureFit(
    String name,
    int table,
    int column,
    Codec codec,
    @Nullable Long validationFrom,
    @Nullable TimeUnit unit)
    implements Serializable {

  /** Returns the fitted codecs, in order. */
  static List<Codec> run(List<FeatureFit> features, JavaRDD<AttributeRange> ranges) {
    checkHavePast(features.stream().filter(FeatureFit::needsPast).toList(), ranges);
    return Fitting.run(
        features.stream().map(FeatureFit::codec).toList(),
        ranges,
        (range, fits) -> {
          for (int f = 0; f < fits.length; f++) {
            Fit fit = fits[f];
            if (fit != null) {
              features.get(f).feed(range, fit);
            }
          }
        });
  }

  private boolean needsPast() {
    return validationFrom != null
        && codec.fitRows() == FitRows.PAST
        && codec.needsValuesToFit()
        && codec.nextFit() != null;
  }

  private static void checkHavePast(List<FeatureFit> features, JavaRDD<AttributeRange> ranges) {
    if (features.isEmpty()) {
      return;
    }

    Set<Integer> found =
        new HashSet<>(ranges.flatMap(range -> seenIn(range, features).iterator()).collect());
    for (int f = 0; f < features.size(); f++) {
      if (found.contains(hasLateValue(f)) && !found.contains(hasEarlyValue(f))) {
        throw new BadInputException(
            "feature '" + features.get(f).name + "'",
            ("no row with a value is earlier than %d, where validation starts, so there is no past"
                    + " to fit its transforms on; move the split, or state 'fit: all'")
                .formatted(features.get(f).validationFrom));
      }
    }
  }

  // What a task can report about a feature, as one integer.
  private static int hasEarlyValue(int feature) {
    return 2 * feature;
  }

  private static int hasLateValue(int feature) {
    return 2 * feature + 1;
  }

  private static List<Integer> seenIn(AttributeRange range, List<FeatureFit> features) {
    return IntStream.range(0, features.size())
        .flatMap(
            f -> {
              FeatureFit feature = features.get(f);
              if (feature.values(range).anyMatch(i -> feature.takes(range, i))) {
                return IntStream.of(hasEarlyValue(f));
              }
              return feature.values(range).limit(1).map(late -> hasLateValue(f));
            })
        .boxed()
        .toList();
  }

  private IntStream values(AttributeRange range) {
    return IntStream.range(0, range.table() == table ? range.rows().length : 0)
        .filter(i -> isOwnRow(range, i) && codec.hasValue(columnOf(range), range.rows()[i]));
  }

  private void feed(AttributeRange range, Fit fit) {
    if (range.table() != table) {
      return;
    }
    ValueColumn values = columnOf(range);
    for (int i = 0; i < range.rows().length; i++) {
      // Ids need room for each stored one, even a reverse whose own row was not kept.
      if (codec.isId()) {
        fit.add(values, range.rows()[i]);
      } else if (isOwnRow(range, i)) {
        fit.offer(values, range.rows()[i], takes(range, i), endOfTime(range, i));
      }
    }
  }

  private long endOfTime(AttributeRange range, int position) {
    long time = range.times().applyAsLong(position);
    if (unit == null || time == Long.MIN_VALUE) {
      return Fit.TIMELESS;
    }
    return unit.toMicros(time) + Math.max(0, unit.toMicros(1) - 1);
  }

  private ValueColumn columnOf(AttributeRange range) {
    return range.attributes().columns().get(column);
  }

  private static boolean isOwnRow(AttributeRange range, int position) {
    int row = range.rows()[position];
    return row >= 0 && (range.attributes().flags().get(row) & RowFlags.REVERSED) == 0;
  }

  private boolean takes(AttributeRange range, int position) {
    return switch (codec.fitRows()) {
      case PAST -> validationFrom == null || range.times().applyAsLong(position) < validationFrom;
      case TRAIN -> range.training().test(position);
      case ALL -> true;
    };
  }
}
