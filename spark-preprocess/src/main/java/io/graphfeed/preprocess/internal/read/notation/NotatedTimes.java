package io.graphfeed.preprocess.internal.read.notation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.notation.NotationClues.Clue;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a field of times that are dates in any known format, or numbers with fractions. */
final class NotatedTimes {
  private static final String NOT_A_TIME =
      "is not a number, an ISO-8601 time or a usual date; if it is a time, give its pattern with"
          + " --time-format, such as 'd/M/yy H:mm'";
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?\\d{1,19}[.,]\\d{1,30}([eE][+-]?\\d\\d?)?");
  // The year 5138. A larger number counts something shorter.
  private static final long MAX_SECONDS = 100_000_000_000L;
  private static final long MICROS = 1_000_000;

  private final Rows rows;
  private final int field;
  private final NullMarkers markers;
  private final NotationClues found;
  private final @Nullable DatePattern pattern;
  private final @Nullable Character thousands;
  private final CommonDateFormats dates = new CommonDateFormats();
  private final Cell cell = new Cell();
  private final boolean saidSeconds;
  private final boolean seconds;
  private final boolean refusesFractions;
  private final boolean monthFirst;

  /** Keeps a time's text as it is, in place of parsing it. */
  private static final class Cell extends Moment {
    private byte @Nullable [] text;
    private int start;
    private int end;

    @Override
    protected boolean read(byte[] bytes, int from, int to) {
      text = bytes;
      start = from;
      end = to;
      return true;
    }
  }

  /** {@code known} is empty, or holds what an earlier scan {@code found} in all rows. */
  NotatedTimes(
      Rows rows,
      int field,
      Field column,
      Notation notation,
      NotationClues known,
      NotationClues found) {
    this.rows = rows;
    this.field = field;
    this.markers = new NullMarkers(notation, column);
    this.found = found;
    String format = notation.timeFormat();
    this.saidSeconds = Notation.SECONDS.equals(format);
    this.pattern = format == null || saidSeconds ? null : new DatePattern(format);
    this.thousands = notation.thousands();
    this.seconds = saidSeconds || known.countsSeconds();
    this.refusesFractions = !seconds && known.has(Clue.FRACTION);
    this.monthFirst = known.monthFirst();
  }

  /** Returns false if the time is missing. */
  boolean read(Moment out) {
    cell.text = null;
    if (!rows.time(field, cell)) {
      return false;
    }
    byte[] text = cell.text;
    if (text == null && cell.calendar) {
      out.set(cell.value, true);
      return true;
    }
    if (text == null
        ? markers.matchesInteger(cell.value)
        : markers.matches(text, cell.start, cell.end)) {
      return false;
    }
    if (pattern != null) {
      set(pattern.parse(spelling()), out, pattern.mismatch);
    } else if (text == null) {
      integer(cell.value, out);
    } else if (!Moment.parse(text, cell.start, cell.end, out)) {
      unusual(spelling(), GroupedNumber.hasTwoReadings(text, cell.start, cell.end), out);
    } else if (!out.calendar) {
      if (markers.matchesInteger(out.value)) {
        return false;
      }
      integer(out.value, out);
    }
    return true;
  }

  private String spelling() {
    byte[] text = cell.text;
    return text == null
        ? Long.toString(cell.value)
        : new String(text, cell.start, cell.end - cell.start, UTF_8);
  }

  private void integer(long value, Moment out) {
    boolean large = value >= MAX_SECONDS || value <= -MAX_SECONDS;
    if (seconds) {
      check(!large, "is too large to count seconds");
      out.set(value * MICROS, true);
      return;
    }
    note(Clue.INTEGER);
    if (large) {
      note(Clue.TOO_LARGE_FOR_SECONDS);
    }
    out.set(value, false);
  }

  private void unusual(String text, boolean twoReadings, Moment out) {
    GroupedNumber grouped = GroupedNumber.of(text);
    if (grouped != null && (thousands == null ? !twoReadings : thousands == grouped.separator())) {
      number(new BigDecimal(grouped.plain()), false, out);
    } else if (DECIMAL.matcher(text).matches()) {
      BigDecimal value = new BigDecimal(text.replace(',', '.'));
      check(value.scale() >= 0, "has lost its last digits to the exponent");
      number(value, twoReadings && thousands == null, out);
    } else {
      date(text, out);
    }
  }

  private void number(BigDecimal value, boolean twoReadings, Moment out) {
    if (!twoReadings && value.stripTrailingZeros().scale() <= 0) {
      check(value.toBigInteger().bitLength() < Long.SIZE, "does not fit int64");
      integer(value.longValue(), out);
      return;
    }
    check(
        !refusesFractions && value.abs().compareTo(BigDecimal.valueOf(MAX_SECONDS)) < 0,
        "has a fraction, but the times are too large to count seconds; scale them to integers");
    if (!saidSeconds) {
      note(twoReadings ? Clue.ASSUMED_FRACTION : Clue.FRACTION);
    }
    // Not the floor: 0.1 in binary, printed with all its digits, may be 0.0999999.
    out.set(value.movePointRight(6).setScale(0, RoundingMode.HALF_EVEN).longValue(), true);
  }

  private void date(String text, Moment out) {
    CommonDateFormats.Readings readings = dates.parse(text);
    Instant byDay = readings.dayFirst();
    Instant byMonth = readings.monthFirst();
    if (byDay == null ? byMonth != null : !byDay.equals(byMonth)) {
      note(
          byDay == null
              ? Clue.MONTH_FIRST
              : byMonth == null ? Clue.DAY_FIRST : Clue.ASSUMED_DAY_FIRST);
    }
    set(byDay == null || (monthFirst && byMonth != null) ? byMonth : byDay, out, NOT_A_TIME);
  }

  private void set(@Nullable Instant time, Moment out, String problem) {
    if (time == null || Math.abs(time.getEpochSecond()) >= Long.MAX_VALUE / MICROS) {
      throw rows.error(field, Rows.quote(spelling()) + " " + problem);
    }
    out.set(time.getEpochSecond() * MICROS + time.getNano() / 1000, true);
  }

  private void check(boolean holds, String problem) {
    if (!holds) {
      throw rows.error(field, Rows.quote(spelling()) + " " + problem);
    }
  }

  private void note(Clue clue) {
    if (!found.has(clue)) {
      found.add(clue, rows, spelling());
    }
  }
}
