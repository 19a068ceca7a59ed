package io.graphfeed.preprocess.internal.attributes;

import io.graphfeed.dataset.TimeRange;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The widths of a table's columns and the kind and range of its times, as a scan found them.
 *
 * @param widths the number of values in each raw column, where rows have one
 * @param seenAt for each column, the first row that had its width
 * @param times null if no row has one
 */
public record ValueShapes(
    int[] widths,
    String[] seenAt,
    boolean integerTimes,
    boolean calendarTimes,
    @Nullable TimeRange times)
    implements Serializable {
  public static ValueShapes none(AttributeSpec spec) {
    int[] widths = new int[spec.columnCount()];
    Arrays.fill(widths, Codec.ANY_WIDTH);
    return new ValueShapes(widths, new String[widths.length], false, false, null);
  }

  public ValueShapes plus(ValueShapes other, AttributeSpec spec) {
    int[] joined = widths.clone();
    String[] places = seenAt.clone();
    for (int c = 0; c < joined.length; c++) {
      if (joined[c] == Codec.ANY_WIDTH) {
        joined[c] = other.widths[c];
        places[c] = other.seenAt[c];
      } else if (other.widths[c] != Codec.ANY_WIDTH && other.widths[c] != joined[c]) {
        throw new BadInputException(other.seenAt[c], unequal(spec, c, other.widths[c]));
      }
    }
    return new ValueShapes(
        joined,
        places,
        integerTimes || other.integerTimes,
        calendarTimes || other.calendarTimes,
        Stream.of(times, other.times)
            .filter(Objects::nonNull)
            .reduce(TimeRange::span)
            .orElse(null));
  }

  String unequal(AttributeSpec spec, int column, int found) {
    return "%s has %d values here, but %d at %s"
        .formatted(spec.columnName(column), found, widths[column], seenAt[column]);
  }
}
