package io.graphfeed.preprocess.internal.read.notation;

import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.YEAR;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses dates such as 3/4/2024 that need no pattern from the user. Years have four digits. */
final class CommonDateFormats {
  /** The two are equal if the text leaves no choice, and null where there is no such date. */
  record Readings(@Nullable Instant dayFirst, @Nullable Instant monthFirst) {}

  private record Form(DateTimeFormatter date, boolean eitherOrder) {}

  private static final Readings NONE = new Readings(null, null);
  private static final String WEEKDAY = "[[EEEE][EEE][,] ]";
  private static final String MONTH = "[MMMM][MMM]";
  private static final List<Form> FORMS =
      Stream.concat(
              Stream.of("d/M/uuuu", "d.[ ]M.[ ]uuuu", "d-M-uuuu").map(p -> form(p, true)),
              Stream.of(
                      "uuuu/M/d",
                      "uuuu.M.d",
                      "uuuu-M-d",
                      WEEKDAY + "d[.] " + MONTH + "[,] uuuu",
                      "d-MMM-uuuu",
                      "d/MMM/uuuu",
                      WEEKDAY + MONTH + "[.] d[,] uuuu")
                  .map(p -> form(p, false)))
          .toList();
  private static final DateTimeFormatter CLOCK_24 = clock("H", "");
  private static final DateTimeFormatter CLOCK_12 = clock("h", "[ ][\u202f]a");
  private static final OffsetTime MIDNIGHT = LocalTime.MIDNIGHT.atOffset(ZoneOffset.UTC);

  // The form that the last row had is tried first. No text matches two, so the order is free.
  private int last;

  private static Form form(String pattern, boolean eitherOrder) {
    return new Form(builder().appendPattern(pattern).toFormatter(Locale.US), eitherOrder);
  }

  private static DateTimeFormatter clock(String hour, String half) {
    return builder()
        .appendPattern("[,][ ]['T'][:]" + hour + ":mm[:ss]")
        .appendFraction(NANO_OF_SECOND, 0, 9, true)
        .appendPattern(half + "[ ]['UTC']['GMT']")
        .parseLenient()
        .optionalStart()
        .appendOffset("+HH", "Z")
        .toFormatter(Locale.US)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  private static DateTimeFormatterBuilder builder() {
    return new DateTimeFormatterBuilder().parseCaseInsensitive();
  }

  Readings parse(String text) {
    for (int tried = 0; tried < FORMS.size(); tried++) {
      Form form = FORMS.get(last);
      ParsePosition end = new ParsePosition(0);
      // Unresolved, since 15 may stand where the pattern has the month.
      TemporalAccessor date = form.date.parseUnresolved(text, end);
      if (date != null && date.isSupported(MONTH_OF_YEAR)) {
        return readings(date, form.eitherOrder, text.substring(end.getIndex()));
      }
      last = (last + 1) % FORMS.size();
    }
    return NONE;
  }

  private static Readings readings(TemporalAccessor date, boolean eitherOrder, String rest) {
    OffsetTime time = rest.isEmpty() ? MIDNIGHT : time(rest);
    if (time == null) {
      return NONE;
    }
    long year = date.getLong(YEAR);
    long month = date.getLong(MONTH_OF_YEAR);
    long day = date.getLong(DAY_OF_MONTH);
    Instant asWritten = instant(year, month, day, time);
    return new Readings(asWritten, eitherOrder ? instant(year, day, month, time) : asWritten);
  }

  private static @Nullable OffsetTime time(String text) {
    boolean halves =
        text.toUpperCase(Locale.ROOT).contains("AM")
            || text.toUpperCase(Locale.ROOT).contains("PM");
    try {
      TemporalAccessor time = (halves ? CLOCK_12 : CLOCK_24).parse(text);
      return LocalTime.from(time)
          .atOffset(
              Objects.requireNonNullElse(time.query(TemporalQueries.offset()), ZoneOffset.UTC));
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static @Nullable Instant instant(long year, long month, long day, OffsetTime time) {
    if (year < 0 || year > 9999 || month < 1 || month > 12) {
      return null;
    }
    YearMonth within = YearMonth.of((int) year, (int) month);
    return day < 1 || day > within.lengthOfMonth()
        ? null
        : within.atDay((int) day).atTime(time).toInstant();
  }
}
