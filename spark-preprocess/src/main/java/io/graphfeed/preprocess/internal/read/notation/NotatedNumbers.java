package io.graphfeed.preprocess.internal.read.notation;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.NumberParser;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.VectorParser;
import io.graphfeed.preprocess.internal.read.notation.NotationClues.Clue;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a field of numbers with null markers and thousands separators, and passes them on. */
final class NotatedNumbers implements NumberSink {
  private static final Pattern COULD_BE_VECTOR = Pattern.compile("\\S+( [1-9]\\S+)+");
  private static final int LONGEST = 160;

  private final Rows rows;
  private final int field;
  private final Notation notation;
  private final NullMarkers markers;
  private final NotationClues found;
  private final @Nullable Character shownMark;
  private final boolean oneColumn;
  private final boolean sparesMinusOne;
  private NumberSink out = this;

  /** {@code known} is empty, or holds what an earlier scan {@code found} in all rows. */
  NotatedNumbers(
      Rows rows,
      int field,
      Field columns,
      Notation notation,
      NotationClues known,
      NotationClues found) {
    this.rows = rows;
    this.field = field;
    this.notation = notation;
    this.markers = new NullMarkers(notation, columns);
    this.found = found;
    this.shownMark = known.decimalMark();
    String first = columns.columns().get(0);
    this.oneColumn = columns.columns().size() == 1 && !FieldSplitter.isRange(first);
    this.sparesMinusOne = "-1".equals(notation.nullMarker()) && notation.markersOf(first).isEmpty();
  }

  void read(NumberSink sink) {
    out = sink;
    rows.numbers(field, this);
  }

  @Override
  public @Nullable String acceptInteger(long value) {
    return markers.matchesInteger(value) ? acceptMissing() : out.acceptInteger(value);
  }

  @Override
  public @Nullable String acceptReal(double value) {
    if (!markers.matchesReal(value)) {
      return out.acceptReal(value);
    }
    // --null -1 is meant for labels: in a float feature that cannot be missing, -1.0 is a value.
    String problem = acceptMissing();
    return problem != null && sparesMinusOne ? out.acceptReal(value) : problem;
  }

  @Override
  public @Nullable String acceptMissing() {
    String problem = out.acceptMissing();
    return problem != null && markers.hasNumbers() && notation.nullMarker() != null
        ? problem + "; to keep the marker of --null to one column, say --null-in COLUMN=TEXT"
        : problem;
  }

  @Override
  public @Nullable String acceptMissingArray() {
    return out.acceptMissingArray();
  }

  @Override
  public boolean acceptFloats(float[] values, int count) {
    return !markers.hasNumbers() && out.acceptFloats(values, count);
  }

  @Override
  public boolean isNullMarker(byte[] text, int start, int end) {
    return markers.matches(text, start, end);
  }

  @Override
  public @Nullable String acceptElement(byte[] text, int start, int end) {
    if (isNullMarker(text, start, end)) {
      return acceptMissing();
    }
    String problem = NumberParser.parse(text, start, end, '.', this);
    return NumberParser.NOT_A_NUMBER.equals(problem) ? word(string(text, start, end)) : problem;
  }

  @Override
  public @Nullable String acceptText(byte[] text, int start, int end, char point) {
    if (isNullMarker(text, start, end)) {
      return acceptMissing();
    }
    if (GroupedNumber.hasTwoReadings(text, start, end)) {
      return doubtful(text, start, end, point);
    }
    String problem = NumberParser.parse(text, start, end, point, this);
    if (NumberParser.NOT_A_NUMBER.equals(problem)) {
      return unusual(text, start, end, point);
    }
    if (oneColumn) {
      note(Clue.SINGLE, text, start, end);
    }
    Clue shown = point == '.' ? Clue.POINT : Clue.COMMA;
    if (!found.has(shown) && VectorParser.indexOf(text, start, end, point) < end) {
      note(shown, text, start, end);
    }
    return problem;
  }

  private @Nullable String doubtful(byte[] text, int start, int end, char point) {
    char mark = (char) text[end - 4];
    Character thousands = notation.thousands();
    boolean decimal;
    if (thousands != null) {
      decimal = mark != thousands;
    } else if (notation.decimalComma() != null) {
      decimal = mark == point || mark == givenMark();
    } else {
      decimal = mark == (shownMark != null ? shownMark : point);
      note(decimal == (mark == '.') ? Clue.ASSUMED_POINT : Clue.ASSUMED_COMMA, text, start, end);
      if (!decimal) {
        note(Clue.GROUPED, text, start, end);
      }
    }
    if (!decimal) {
      return plain(string(text, start, end).replace(String.valueOf(mark), ""));
    }
    String problem = NumberParser.parse(text, start, end, mark, this);
    return problem == null || thousands != null
        ? problem
        : problem + "; if '" + mark + "' separates thousands, say so with --thousands";
  }

  /** The decimal mark that follows from the options, or 0. */
  private char givenMark() {
    Character thousands = notation.thousands();
    if (thousands != null && (thousands == '.' || thousands == ',')) {
      return thousands == '.' ? ',' : '.';
    }
    Boolean comma = notation.decimalComma();
    return comma == null ? 0 : comma ? ',' : '.';
  }

  private @Nullable String unusual(byte[] text, int start, int end, char point) {
    if (end - start > LONGEST) {
      return NumberParser.NOT_A_NUMBER;
    }
    String value = string(text, start, end);
    GroupedNumber number = GroupedNumber.of(value);
    if (number == null) {
      String problem =
          point != ',' && givenMark() == ','
              ? NumberParser.parse(text, start, end, ',', this)
              : NumberParser.NOT_A_NUMBER;
      return NumberParser.NOT_A_NUMBER.equals(problem) ? word(value) : problem;
    }
    char separator = number.separator();
    Character thousands = notation.thousands();
    if (separator == givenMark() || (thousands != null && separator != thousands)) {
      return NumberParser.NOT_A_NUMBER;
    }
    if (thousands == null && separator == ' ') {
      boolean vector = COULD_BE_VECTOR.matcher(value).matches();
      found.add(vector ? Clue.ASSUMED_SINGLE : Clue.SINGLE, rows, value);
    } else if (givenMark() == 0 && (separator == '.' || separator == ',')) {
      found.add(Clue.GROUPED, rows, value);
      found.add(separator == ',' ? Clue.POINT : Clue.COMMA, rows, value);
    }
    return plain(number.plain());
  }

  private @Nullable String plain(String number) {
    return NumberParser.parse(number.getBytes(US_ASCII), 0, number.length(), '.', this);
  }

  /** Booleans as PostgreSQL, R and people write them. */
  private @Nullable String word(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "t", "yes" -> out.acceptInteger(1);
      case "f", "no" -> out.acceptInteger(0);
      default -> NumberParser.NOT_A_NUMBER;
    };
  }

  private void note(Clue clue, byte[] text, int start, int end) {
    if (!found.has(clue)) {
      found.add(clue, rows, string(text, start, end));
    }
  }

  private static String string(byte[] text, int start, int end) {
    return new String(text, start, end - start, UTF_8);
  }
}
