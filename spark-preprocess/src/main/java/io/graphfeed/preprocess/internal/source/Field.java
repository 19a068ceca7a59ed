package io.graphfeed.preprocess.internal.source;

import io.graphfeed.dataset.internal.Names;
import io.graphfeed.preprocess.BadInputException;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Columns that are read together, each given as a name, a position or a range of positions. */
public record Field(Role role, List<String> columns) implements Serializable {
  private static final Pattern POSITIONS = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
  private static final int NAMES_SHOWN = 12;

  /** How the values are read. */
  public enum Role {
    ID,
    LABEL,
    NUMBERS,
    TEXTS,
    TIME
  }

  public static Field id(String column) {
    return new Field(Role.ID, List.of(column));
  }

  public static Field label(String column) {
    return new Field(Role.LABEL, List.of(column));
  }

  public static Field numbers(List<String> columns) {
    return new Field(Role.NUMBERS, columns);
  }

  public static Field texts(List<String> columns) {
    return new Field(Role.TEXTS, columns);
  }

  public static Field time(String column) {
    return new Field(Role.TIME, List.of(column));
  }

  /** The columns that only a header can locate. */
  public List<String> names() {
    return columns.stream().filter(column -> !POSITIONS.matcher(column).matches()).toList();
  }

  /** The positions of the columns, in a table of this width whose names may be unknown. */
  public int[] resolve(String table, int width, List<String> header) {
    int[] positions =
        columns.stream().flatMapToInt(column -> resolve(column, table, width, header)).toArray();
    if (role != Role.NUMBERS && role != Role.TEXTS && positions.length != 1) {
      throw new BadInputException(
          table, "an id, a label or a time is one column, not " + columns.get(0));
    }
    return positions;
  }

  private static IntStream resolve(String column, String table, int width, List<String> header) {
    Matcher range = POSITIONS.matcher(column);
    if (range.matches()) {
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first <= last && last < width) {
        return IntStream.rangeClosed(first, last);
      }
      if (!header.contains(column)) {
        throw new BadInputException(
            table, "there is no column %s: it has %d, numbered from 0".formatted(column, width));
      }
    }
    int position = header.indexOf(column);
    if (position < 0) {
      throw new BadInputException(
          table,
          "there is no column '%s'; it has %s%s"
              .formatted(column, abbreviate(header), Names.nearest(column, header)));
    }
    if (position != header.lastIndexOf(column)) {
      throw new BadInputException(
          table,
          "columns %d and %d are both named '%s'; give a position instead"
              .formatted(position, header.lastIndexOf(column), column));
    }
    return IntStream.of(position);
  }

  private static String abbreviate(List<String> names) {
    List<String> shown =
        names.stream()
            .limit(NAMES_SHOWN)
            .map(Rows::quote)
            .map(quoted -> quoted.substring(1, quoted.length() - 1))
            .toList();
    return shown
        + (names.size() > NAMES_SHOWN ? " and " + (names.size() - NAMES_SHOWN) + " more" : "");
  }
}
