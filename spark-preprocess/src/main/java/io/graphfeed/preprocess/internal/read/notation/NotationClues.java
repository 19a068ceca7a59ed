package io.graphfeed.preprocess.internal.read.notation;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.Rows;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a field's values reveal about their decimal mark, date order and time unit, with the first
 * value that revealed each thing.
 */
final class NotationClues implements Serializable {
  private static final long serialVersionUID = 1;

  enum Clue {
    /** The decimal mark can only be a point: 0.5 or 1,234,567. */
    POINT,
    COMMA,
    /** A value like 1,234 or 1.234 was read as if the decimal mark were a point. */
    ASSUMED_POINT,
    ASSUMED_COMMA,
    /** A point or a comma was read as a thousands separator. */
    GROUPED,
    /** A value like 1 234, which could be a vector, was read as one number. */
    ASSUMED_SINGLE,
    /** A value can only be one number: 1 000. */
    SINGLE,
    DAY_FIRST,
    MONTH_FIRST,
    /** A date like 03/04/2024 was read with the day first. */
    ASSUMED_DAY_FIRST,
    /** A time can only have a fraction: 12.25. */
    FRACTION,
    /** A time like 1.250, which could be an integer, was read as seconds. */
    ASSUMED_FRACTION,
    INTEGER,
    TOO_LARGE_FOR_SECONDS
  }

  private record Example(String file, String value) implements Serializable {}

  private final EnumMap<Clue, Example> first = new EnumMap<>(Clue.class);

  boolean has(Clue clue) {
    return first.containsKey(clue);
  }

  void add(Clue clue, Rows rows, String value) {
    if (!has(clue)) {
      first.put(clue, new Example(rows.file(), value));
    }
  }

  /** Adds the clues of later rows. */
  void addAll(NotationClues later) {
    later.first.forEach(first::putIfAbsent);
  }

  /** The decimal mark, if thousands separators raise the question and the values answer it. */
  @Nullable Character decimalMark() {
    if (!has(Clue.GROUPED) || has(Clue.POINT) == has(Clue.COMMA)) {
      return null;
    }
    return has(Clue.POINT) ? '.' : ',';
  }

  boolean monthFirst() {
    return has(Clue.MONTH_FIRST);
  }

  /** Whether the times that are numbers count seconds, as their fractions show. */
  boolean countsSeconds() {
    return has(Clue.FRACTION) && !has(Clue.TOO_LARGE_FOR_SECONDS);
  }

  /** Throws if the whole field leaves a value with two readings. */
  void requireOneReading(String columns) {
    String separator = "; say which of ',' and '.' separates thousands with --thousands";
    if (has(Clue.GROUPED) && has(Clue.POINT)) {
      refuse(
          Clue.COMMA,
          columns,
          "goes with a decimal comma, but %s with a point%s"
              .formatted(Rows.quote(example(Clue.POINT).value), separator));
    } else if (!has(Clue.COMMA)) {
      refuse(Clue.GROUPED, columns, "could have a decimal mark or a separator" + separator);
    }
    if (!has(Clue.SINGLE)) {
      refuse(
          Clue.ASSUMED_SINGLE,
          columns,
          "could be one number or a vector; say --thousands space, or put vectors in brackets");
    }
    String order =
        "; give the pattern with --time-format, such as d/M/yyyy for the day first or M/d/yyyy for"
            + " the month first";
    if (has(Clue.DAY_FIRST)) {
      refuse(
          Clue.MONTH_FIRST,
          columns,
          "has the month first, but %s has the day first%s"
              .formatted(Rows.quote(example(Clue.DAY_FIRST).value), order));
    } else if (!monthFirst()) {
      refuse(Clue.ASSUMED_DAY_FIRST, columns, "could have the day or the month first" + order);
    }
    if (!has(Clue.FRACTION)) {
      refuse(
          Clue.ASSUMED_FRACTION,
          columns,
          "could be seconds with a fraction, or an integer; say --time-format seconds, or name"
              + " the separator with --thousands");
    }
  }

  private void refuse(Clue clue, String columns, String problem) {
    if (has(clue)) {
      Example example = example(clue);
      throw new BadInputException(
          example.file + ", " + columns, Rows.quote(example.value) + " " + problem);
    }
  }

  private Example example(Clue clue) {
    return Objects.requireNonNull(first.get(clue));
  }

  /** Whether a task, which knew only its own rows, read a value as the whole field would not. */
  boolean contradictAssumptions() {
    Character mark = decimalMark();
    return (mark != null && has(mark == '.' ? Clue.ASSUMED_COMMA : Clue.ASSUMED_POINT))
        || (monthFirst() && has(Clue.ASSUMED_DAY_FIRST))
        || (has(Clue.FRACTION) && has(Clue.INTEGER));
  }

  /** What the user should know was inferred, if anything. */
  @Nullable String conclusion() {
    Character mark = decimalMark();
    if (mark != null) {
      return "'%s' separates thousands".formatted(mark == '.' ? ',' : '.');
    }
    if (has(Clue.DAY_FIRST) || monthFirst()) {
      return "dates have the %s first".formatted(monthFirst() ? "month" : "day");
    }
    return countsSeconds()
        ? "times have fractions, so they are read as seconds and stored as dates are,"
            + " by default in microseconds"
        : null;
  }
}
