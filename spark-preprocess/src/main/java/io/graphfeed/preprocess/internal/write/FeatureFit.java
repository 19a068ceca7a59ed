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
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/**
 * A feature to be fitted, and the choice of rows for that.
 *
 * @param validationFrom the earliest time at which a validation split starts, if any is by time
 */
record FeatureFit(String name, int table, int column, Codec codec, @Nullable Long validationFrom)
    implements Serializable {

  /** Returns the fitted codecs, in order. */
  static List<Codec> run(List<FeatureFit> features, JavaRDD<AttributeRange> portions) {
    checkHavePast(features.stream().filter(FeatureFit::needsPast).toList(), portions);
    return Fitting.run(
        features.stream().map(FeatureFit::codec).toList(),
        portions,
        (portion, fits) -> {
          for (int f = 0; f < fits.length; f++) {
            Fit fit = fits[f];
            if (fit != null) {
              features.get(f).feed(portion, fit);
            }
          }
        });
  }

  private boolean needsPast() {
    return validationFrom != null && codec.fitRows() == FitRows.PAST && codec.nextFit() != null;
  }

  private static void checkHavePast(List<FeatureFit> features, JavaRDD<AttributeRange> portions) {
    if (features.isEmpty()) {
      return;
    }
    // Feature f is there as f if a value is early enough, and as ~f if one is too late.
    Set<Integer> found =
        new HashSet<>(portions.flatMap(portion -> seenIn(portion, features).iterator()).collect());
    for (int f = 0; f < features.size(); f++) {
      if (found.contains(~f) && !found.contains(f)) {
        throw new BadInputException(
            "feature '" + features.get(f).name + "'",
            ("no row with a value is earlier than %d, where validation starts, so there is no past"
                    + " to fit its transforms on; move the split, or state 'fit: all'")
                .formatted(features.get(f).validationFrom));
      }
    }
  }

  private static List<Integer> seenIn(AttributeRange portion, List<FeatureFit> features) {
    return IntStream.range(0, features.size())
        .flatMap(
            f -> {
              FeatureFit feature = features.get(f);
              if (feature.values(portion).anyMatch(i -> feature.takes(portion, i))) {
                return IntStream.of(f);
              }
              return feature.values(portion).limit(1).map(late -> ~f);
            })
        .boxed()
        .toList();
  }

  private IntStream values(AttributeRange portion) {
    return IntStream.range(0, portion.table() == table ? portion.rows().length : 0)
        .filter(i -> isOwnRow(portion, i) && codec.hasValue(columnOf(portion), portion.rows()[i]));
  }

  private void feed(AttributeRange portion, Fit fit) {
    if (portion.table() != table) {
      return;
    }
    ValueColumn values = columnOf(portion);
    for (int i = 0; i < portion.rows().length; i++) {
      if (isOwnRow(portion, i) && takes(portion, i)) {
        fit.add(values, portion.rows()[i]);
      }
    }
  }

  private ValueColumn columnOf(AttributeRange portion) {
    return portion.attributes().columns().get(column);
  }

  private static boolean isOwnRow(AttributeRange portion, int position) {
    int row = portion.rows()[position];
    return row >= 0 && (portion.attributes().marks().get(row) & RowFlags.REVERSED) == 0;
  }

  private boolean takes(AttributeRange portion, int position) {
    return switch (codec.fitRows()) {
      case PAST -> validationFrom == null || portion.times().applyAsLong(position) < validationFrom;
      case TRAIN -> portion.training().test(position);
      case ALL -> true;
    };
  }
}
