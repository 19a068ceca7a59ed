package io.graphfeed.dataset.internal.time;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A reusable point in time. */
public class Moment {
  public static final String NOT_A_TIME = "is not an integer or an ISO-8601 date or time";

  private static final Pattern INTEGER = Pattern.compile("([+-]?\\d{1,19})(?:\\.0{1,2})?");
  private static final Pattern CALENDAR =
      Pattern.compile(
          "(\\d{4})[-/](\\d\\d)[-/](\\d\\d)"
              + "(?:[Tt ](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?"
              + " ?(?:[Zz]|UTC|([+-]\\d\\d(?::?\\d\\d)?))?)?");
  private static final int PLAIN_DIGITS = 18;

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
      Matcher integer = INTEGER.matcher(text);
      if (integer.matches()) {
        out.set(Long.parseLong(integer.group(1)), false);
        return true;
      }
      Matcher parts = CALENDAR.matcher(text);
      if (!parts.matches()) {
        return false;
      }
      ZoneOffset zone = parts.group(8) == null ? ZoneOffset.UTC : ZoneOffset.of(parts.group(8));
      long seconds =
          LocalDate.of(part(parts, 1), part(parts, 2), part(parts, 3))
              .atTime(part(parts, 4), part(parts, 5), part(parts, 6))
              .toEpochSecond(zone);
      String fraction = parts.group(7) == null ? "" : parts.group(7);
      out.set(seconds * 1_000_000 + Integer.parseInt(fraction + "000000", 0, 6, 10), true);
      out.nanos = Integer.parseInt(fraction + "000000000", 6, 9, 10);
      return true;
    } catch (DateTimeException | NumberFormatException e) {
      return false;
    }
  }

  /** The same, with no object made for plain digits. */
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

  private static int part(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }
}
