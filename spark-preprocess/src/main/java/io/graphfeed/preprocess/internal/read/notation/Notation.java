package io.graphfeed.preprocess.internal.read.notation;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The user's options for how a table's values are written: null markers, separators and dates.
 *
 * @param nullMarker the marker for all columns
 * @param columnMarkers further markers, by the column's name or position as the job gives it
 */
public record Notation(
    @Nullable String nullMarker,
    @Nullable Boolean decimalComma,
    Map<String, List<String>> columnMarkers,
    @Nullable String timeFormat,
    @Nullable Character thousands)
    implements Serializable {
  public static final Notation NONE = new Notation(null, null, Map.of(), null, null);

  /** The time format for numbers that count seconds. */
  static final String SECONDS = "seconds";

  /** With the options that belong to a file. */
  public Notation inFile(@Nullable String marker, @Nullable Boolean comma) {
    return new Notation(marker, comma, columnMarkers, timeFormat, thousands);
  }

  public Notation withMarker(String column, String marker) {
    List<String> own = new ArrayList<>(markersOf(column));
    own.add(marker);
    Map<String, List<String>> all = new TreeMap<>(columnMarkers);
    all.put(column, own);
    return new Notation(nullMarker, decimalComma, all, timeFormat, thousands);
  }

  public Notation withTimeFormat(String format) {
    if (!format.equals(SECONDS)) {
      DatePattern.check(format);
    }
    return new Notation(nullMarker, decimalComma, columnMarkers, format, thousands);
  }

  public Notation withThousands(char separator) {
    require(
        ",. '".indexOf(separator) >= 0,
        "the thousands separator is a comma, a point, a space or an apostrophe, not '%s'",
        separator);
    return new Notation(nullMarker, decimalComma, columnMarkers, timeFormat, separator);
  }

  List<String> markersOf(String column) {
    return columnMarkers.getOrDefault(column, List.of());
  }

  /** Whether a value that looks like a gap, such as NaN or -1, is meant as a class. */
  public boolean isLiteral(String column) {
    return markersOf(column).contains("");
  }

  boolean hasMarkers() {
    return nullMarker != null || !columnMarkers.isEmpty();
  }
}
