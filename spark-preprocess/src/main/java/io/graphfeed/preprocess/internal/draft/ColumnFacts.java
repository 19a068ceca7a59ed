package io.graphfeed.preprocess.internal.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.nodes.KeyForms;
import io.graphfeed.preprocess.internal.read.notation.Reading;
import io.graphfeed.preprocess.internal.read.notation.TextReadings;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What one scan shows of a column, in a few numbers. */
final class ColumnFacts implements Serializable {
  private static final long serialVersionUID = 1;

  /** How MySQL, PostgreSQL and Hive write a null. */
  static final String DUMP_NULL = "\\N";

  private static final Set<String> MARKERS =
      Set.of(DUMP_NULL, "NULL", "null", "NA", "N/A", "NaN", "nan", "NaT", "None");
  private static final int DATES = Reading.DATES & ~Reading.TIME_FORMAT.bit();
  private static final int NUMBERS = Reading.NUMBER.bit() | Reading.DECIMAL_COMMA.bit();

  /** The words in it that usually stand for a missing value, and how often each occurs. */
  final Map<String, Long> markers = new TreeMap<>();

  long present;
  long empty;

  /** Whether some integer is written like 12.0. */
  boolean wholeFloats;

  /** Of its numbers, or of its dates in microseconds. */
  double least = Double.POSITIVE_INFINITY;

  double greatest = Double.NEGATIVE_INFINITY;

  private int readings = DATES | NUMBERS | Reading.TIME_OF_DAY.bit();
  private boolean fractions;
  private boolean clocked;
  private boolean tooLong;

  /** Returns the value as a key, or null if it is missing or cannot be one. */
  @Nullable String add(byte[] utf8, int start, int end, TextReadings reader) {
    if (end - start > Id.MAX_BYTES) {
      present++;
      tooLong = true;
      readings = 0;
      return null;
    }
    String text = new String(utf8, start, end - start, UTF_8);
    if (text.isEmpty()) {
      empty++;
      return null;
    }
    if (MARKERS.contains(text)) {
      markers.merge(text, 1L, Long::sum);
      return null;
    }
    present++;
    readings = reader.read(utf8, start, end, readings);
    if (readings != 0) {
      double value = reader.value(Reading.values()[Integer.numberOfTrailingZeros(readings)]);
      // Any other word for a gap would stop a job that reads it as a time.
      readings = Double.isNaN(value) ? 0 : readings;
      span(value);
    }
    String key = text.endsWith("0") ? KeyForms.withoutFraction(text) : text;
    wholeFloats |= key.length() < text.length();
    return key;
  }

  void addTime(long micros) {
    present++;
    readings &= DATES;
    span((double) micros);
  }

  private void span(double value) {
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
    fractions |= value != Math.rint(value);
    clocked |= value % TimeUnit.DAYS.toMicros(1) != 0;
  }

  ColumnFacts plus(ColumnFacts other) {
    other.markers.forEach((marker, count) -> markers.merge(marker, count, Long::sum));
    present += other.present;
    empty += other.empty;
    wholeFloats |= other.wholeFloats;
    least = Math.min(least, other.least);
    greatest = Math.max(greatest, other.greatest);
    readings &= other.readings;
    fractions |= other.fractions;
    clocked |= other.clocked;
    tooLong |= other.tooLong;
    return this;
  }

  long missing() {
    return empty + markers.values().stream().mapToLong(count -> count).sum();
  }

  boolean isNumber() {
    return present > 0 && (readings & NUMBERS) != 0;
  }

  boolean isDate() {
    return present > 0 && (readings & DATES) != 0;
  }

  boolean isDateAlone() {
    return isDate() && !clocked;
  }

  boolean isDayInDoubt() {
    return (readings & DATES) == (DATES & ~Reading.DATE.bit());
  }

  boolean isTimeOfDay() {
    return present > 0 && Reading.TIME_OF_DAY.isIn(readings);
  }

  /** Dates and amounts are seldom keys, even where they happen to be unique. */
  boolean suitsKeys() {
    return !tooLong && !isDate() && !(isNumber() && fractions);
  }

  /** Among codes, one NA is Namibia. */
  boolean isComplete() {
    return missing() == 0
        || (empty == 0
            && !isNumber()
            && !markers.containsKey(DUMP_NULL)
            && missing() == markers.size());
  }
}
