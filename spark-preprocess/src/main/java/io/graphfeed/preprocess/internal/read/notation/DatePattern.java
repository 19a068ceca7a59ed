package io.graphfeed.preprocess.internal.read.notation;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A user's pattern for times, in the letters of {@link DateTimeFormatter}. */
final class DatePattern {
  private static final Pattern SHORT_YEAR = Pattern.compile("(?<![yu])[yu]{2}(?![yu])");
  // As POSIX has it. The JDK would read 98 as 2098.
  private static final int LAST_SHORT_YEAR = 2068;

  private final DateTimeFormatter formatter;
  private final boolean shortYear;

  /** Why a value that does not match is refused. */
  final String mismatch;

  DatePattern(String pattern) {
    formatter =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            // Strictness refuses 30 February, but also yyyy with no era.
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.US)
            .withResolverStyle(ResolverStyle.STRICT);
    shortYear = SHORT_YEAR.matcher(pattern).find();
    mismatch = "is not a time of the pattern '" + pattern + "'";
  }

  /** Refuses a pattern that reads no date, or that drops a part of what it reads. */
  static void check(String pattern) {
    require(
        readsWhatItWrites(pattern),
        "the time format is 'seconds', or a pattern for a whole date such as 'd/M/yyyy H:mm',"
            + " where M is the month, m the minute and H the hour from 0 to 23; not '%s'",
        pattern);
  }

  private static boolean readsWhatItWrites(String pattern) {
    try {
      DatePattern own = new DatePattern(pattern);
      String text = own.formatter.format(ZonedDateTime.parse("2024-11-23T17:45:56.789Z"));
      Instant read = own.parse(text);
      return read != null && own.formatter.format(read.atZone(ZoneOffset.UTC)).equals(text);
    } catch (IllegalArgumentException | DateTimeException e) {
      return false;
    }
  }

  /** Null if the text does not match. No zone means UTC. */
  @Nullable Instant parse(String text) {
    try {
      TemporalAccessor parts = formatter.parse(text);
      LocalDate date = LocalDate.from(parts);
      LocalTime time = parts.query(TemporalQueries.localTime());
      ZoneId offset = parts.query(TemporalQueries.offset());
      ZoneId zone = offset != null ? offset : parts.query(TemporalQueries.zone());
      return ZonedDateTime.of(
              shortYear && date.getYear() > LAST_SHORT_YEAR ? date.minusYears(100) : date,
              Objects.requireNonNullElse(time, LocalTime.MIDNIGHT),
              Objects.requireNonNullElse(zone, ZoneOffset.UTC))
          .toInstant();
    } catch (DateTimeException e) {
      return null;
    }
  }
}
