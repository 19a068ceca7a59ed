package io.graphfeed.dataset.internal.time;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.OFFSET_SECONDS;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A reusable holder for one time: an integer as it was given, or a date and time of day. */
public class Moment {
  public static final String NOT_A_TIME = "is not an integer or an ISO-8601 date or time";

  private static final Pattern INTEGER = Pattern.compile("([+-]?\\d{1,19})(?:\\.0{1,2})?");
  private static final DateTimeFormatter CALENDAR =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendValue(YEAR, 4)
          .appendPattern("-MM-dd['T'HH:mm[:ss[")
          .appendFraction(NANO_OF_SECOND, 1, 9, true)
          .appendPattern("]][ ]")
          .parseLenient()
          .appendOffset("+HH", "")
          .toFormatter(Locale.ROOT);
  private static final int PLAIN_DIGITS = 18;
  private static final String PLAIN_DATE = "0000-00-00 00:00:00";

  /** An integer as it was given, or, if {@link #calendar}, microseconds since 1970 UTC. */
  public long value;

  public boolean calendar;

  /** What ISO-8601 text had beyond whole microseconds. */
  public int nanos;

  public void set(long value, boolean calendar) {
    this.value = value;
    this.calendar = calendar;
    nanos = 0;
  }

  /** Reads an integer or ISO-8601 text, in which no zone means UTC. False if it is neither. */
  public static boolean parse(String text, Moment out) {
    try {
      if (isPlainDate(text)) {
        out.set(plainDate(text) * 1_000_000, true);
        return true;
      }
      Matcher integer = INTEGER.matcher(text);
      if (integer.matches()) {
        out.set(Long.parseLong(integer.group(1)), false);
        return true;
      }
      // Unresolved, which is faster, and costs no exception for text that is not a time.
      ParsePosition end = new ParsePosition(0);
      String iso = withIsoMarks(text);
      TemporalAccessor parts = CALENDAR.parseUnresolved(iso, end);
      if (parts == null || end.getIndex() < iso.length()) {
        return false;
      }
      long seconds =
          LocalDate.of(part(parts, YEAR), part(parts, MONTH_OF_YEAR), part(parts, DAY_OF_MONTH))
              .atTime(
                  part(parts, HOUR_OF_DAY),
                  part(parts, MINUTE_OF_HOUR),
                  part(parts, SECOND_OF_MINUTE))
              .toEpochSecond(ZoneOffset.ofTotalSeconds(part(parts, OFFSET_SECONDS)));
      out.set(seconds * 1_000_000 + part(parts, NANO_OF_SECOND) / 1000, true);
      out.nanos = part(parts, NANO_OF_SECOND) % 1000;
      return true;
    } catch (DateTimeException | NumberFormatException e) {
      return false;
    }
  }

  // Tables hold millions of these, which the formatter reads several times as slowly.
  private static boolean isPlainDate(String text) {
    boolean plain =
        text.length() == PLAIN_DATE.length() || text.length() == PLAIN_DATE.indexOf(' ');
    for (int at = 0; plain && at < text.length(); at++) {
      char c = text.charAt(at);
      char form = PLAIN_DATE.charAt(at);
      plain = form == '0' ? c >= '0' && c <= '9' : c == form || (form == ' ' && c == 'T');
    }
    return plain;
  }

  private static long plainDate(String text) {
    return LocalDate.of(100 * pair(text, 0) + pair(text, 2), pair(text, 5), pair(text, 8))
        .atTime(pair(text, 11), pair(text, 14), pair(text, 17))
        .toEpochSecond(ZoneOffset.UTC);
  }

  private static int pair(String text, int at) {
    return at < text.length() ? Integer.parseInt(text, at, at + 2, 10) : 0;
  }

  /** Reads a time from bytes, and allocates nothing for plain digits. */
  public static boolean parse(byte[] text, int start, int end, Moment out) {
    return out.read(text, start, end);
  }

  /** Takes the text of a table's cell. A subclass may know more ways to write a time. */
  protected boolean read(byte[] text, int start, int end) {
    long number = 0;
    int at = start;
    while (at < end && at - start < PLAIN_DIGITS && text[at] >= '0' && text[at] <= '9') {
      number = 10 * number + (text[at++] - '0');
    }
    if (at == start || at < end) {
      return parse(new String(text, start, end - start, ISO_8859_1), this);
    }
    set(number, false);
    return true;
  }

  private static int part(TemporalAccessor parts, ChronoField field) {
    return parts.isSupported(field) ? (int) parts.getLong(field) : 0;
  }

  /** Respells 2024/02/29 13:05:06,5Z as 2024-02-29T13:05:06.5+00. */
  private static String withIsoMarks(String text) {
    int utc = text.endsWith("UTC") ? 3 : text.endsWith("Z") || text.endsWith("z") ? 1 : 0;
    String zoned = utc == 0 ? text : text.substring(0, text.length() - utc) + "+00";
    char[] marks = zoned.replace(',', '.').toCharArray();
    for (int at = 0; at < Math.min(marks.length, "yyyy-MM-ddT".length()); at++) {
      marks[at] = marks[at] == '/' ? '-' : marks[at] == ' ' ? 'T' : marks[at];
    }
    return new String(marks);
  }
}
