package io.graphfeed.preprocess.internal.read.notation;

import static io.graphfeed.preprocess.internal.read.notation.Reading.DATES;
import static io.graphfeed.preprocess.internal.read.notation.Reading.NUMBERS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.internal.read.NumberParser;
import io.graphfeed.preprocess.internal.read.NumberSink;
import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tries several {@link Reading}s on a text at once, for a column whose type is not yet known. */
public final class TextReadings {
  private static final int LONGEST = 160;
  private static final int ALL = (1 << Reading.values().length) - 1;
  private static final Set<String> GAPS = Set.of("na", "n/a", "nan", "null", "none", "?", "-");
  private static final Pattern CLOCK =
      Pattern.compile("(\\d{1,6}):([0-5]\\d)(?::([0-5]\\d))?(\\.\\d{1,9})?");

  private final Notation notation;
  private final @Nullable DatePattern pattern;
  private final CommonDateFormats dates = new CommonDateFormats();
  private final Moment moment = new Moment();
  private final double[] values = new double[Reading.values().length];
  private double parsed;
  private final NumberSink sink =
      value -> {
        parsed = value;
        return null;
      };
  private int suiting;

  public TextReadings(Notation notation) {
    this.notation = notation;
    String format = notation.timeFormat();
    pattern = format == null || countsSeconds(notation) ? null : new DatePattern(format);
  }

  public static boolean countsSeconds(Notation notation) {
    return Notation.SECONDS.equals(notation.timeFormat());
  }

  /** The readings that the user's options leave open. */
  public static int allowedBy(Notation notation) {
    Character thousands = notation.thousands();
    Boolean comma = notation.decimalComma();
    if (thousands != null && (thousands == '.' || thousands == ',')) {
      comma = thousands == '.';
    }
    int mask = notation.timeFormat() == null ? ALL & ~Reading.TIME_FORMAT.bit() : ALL;
    if (comma == null) {
      return mask;
    }
    int byComma = Reading.DECIMAL_COMMA.bit();
    return comma ? (mask & ~NUMBERS) | byComma : mask & ~byComma;
  }

  /** What the last text came to in a reading that suited it. A word such as NA is NaN in all. */
  public double value(Reading reading) {
    return values[reading.ordinal()];
  }

  /** Returns those of the wanted readings that suit the text, which is not empty. */
  public int read(byte[] text, int start, int end, int wanted) {
    suiting = 0;
    if (wanted == 0 || end - start > LONGEST) {
      return 0;
    }
    boolean digits = true;
    for (int at = text[start] == '-' && end - start > 1 ? start + 1 : start; at < end; at++) {
      digits &= text[at] >= '0' && text[at] <= '9';
    }
    if (digits) {
      integer(text, start, end, wanted);
    } else {
      other(text, start, end, wanted);
    }
    return suiting & wanted;
  }

  private void integer(byte[] text, int start, int end, int wanted) {
    if (NumberParser.parse(text, start, end, '.', sink) == null) {
      put(Reading.NUMBER, parsed);
      put(Reading.GROUPED, parsed);
      put(Reading.DECIMAL_COMMA, parsed);
      if (parsed == 0 || parsed == 1) {
        put(Reading.BOOLEAN, parsed);
      }
    }
    if (Reading.TIME_FORMAT.isIn(wanted)) {
      formatted(new String(text, start, end - start, ISO_8859_1));
    }
  }

  private void other(byte[] bytes, int start, int end, int wanted) {
    String text = new String(bytes, start, end - start, UTF_8);
    String word = text.length() <= "false".length() ? text.toLowerCase(Locale.ROOT) : "";
    if (GAPS.contains(word)) {
      Arrays.fill(values, Double.NaN);
      suiting = ALL;
      return;
    }
    switch (word) {
      case "true", "t", "yes", "y" -> put(Reading.BOOLEAN, 1);
      case "false", "f", "no", "n" -> put(Reading.BOOLEAN, 0);
      default -> {}
    }
    if ((wanted & NUMBERS) != 0 || Reading.TIME_FORMAT.isIn(wanted)) {
      numbers(bytes, start, end, text, wanted);
    }
    if (Reading.TIME_FORMAT.isIn(wanted)) {
      formatted(text);
    }
    if ((suiting & NUMBERS) == 0 && (wanted & DATES & ~Reading.TIME_FORMAT.bit()) != 0) {
      date(text);
    }
    if (Reading.TIME_OF_DAY.isIn(wanted) || Reading.DURATION.isIn(wanted)) {
      clock(text);
    }
  }

  private void numbers(byte[] bytes, int start, int end, String text, int wanted) {
    boolean plain = NumberParser.parse(bytes, start, end, '.', sink) == null;
    if (plain) {
      put(Reading.NUMBER, parsed);
      put(Reading.GROUPED, parsed);
    }
    if (!Reading.DECIMAL_COMMA.isIn(wanted) && (plain || !Reading.GROUPED.isIn(wanted))) {
      return;
    }
    if (NumberParser.parse(bytes, start, end, ',', sink) == null) {
      put(Reading.DECIMAL_COMMA, parsed);
    }
    GroupedNumber number = GroupedNumber.of(text);
    if (number == null) {
      return;
    }
    char separator = number.separator();
    Character thousands = notation.thousands();
    if (thousands != null && thousands != separator) {
      return;
    }
    double value = Double.parseDouble(number.plain());
    if (separator != '.' && (separator == ',' || !text.contains(","))) {
      put(Reading.GROUPED, value);
    }
    if (separator != ',' && (separator == '.' || !text.contains("."))) {
      put(Reading.DECIMAL_COMMA, value);
    }
  }

  private void formatted(String text) {
    if (pattern != null) {
      put(Reading.TIME_FORMAT, pattern.parse(text));
    } else if (Reading.NUMBER.isIn(suiting)) {
      put(Reading.TIME_FORMAT, value(Reading.NUMBER) * 1e6);
    }
  }

  private void date(String text) {
    if (Moment.parse(text, moment) && moment.calendar) {
      put(Reading.DATE, (double) moment.value);
      put(Reading.DAY_FIRST, (double) moment.value);
      put(Reading.MONTH_FIRST, (double) moment.value);
      return;
    }
    CommonDateFormats.Readings both = dates.parse(text);
    Instant byDay = both.dayFirst();
    put(Reading.DAY_FIRST, byDay);
    put(Reading.MONTH_FIRST, both.monthFirst());
    if (byDay != null && byDay.equals(both.monthFirst())) {
      put(Reading.DATE, byDay);
    }
  }

  private void clock(String text) {
    Matcher parts = CLOCK.matcher(text);
    if (!parts.matches()) {
      return;
    }
    int first = Integer.parseInt(parts.group(1));
    boolean three = parts.group(3) != null;
    boolean fraction = parts.group(4) != null;
    double seconds = 60.0 * first + Integer.parseInt(parts.group(2));
    seconds = three ? 60 * seconds + Integer.parseInt(parts.group(3)) : seconds;
    seconds += fraction ? Double.parseDouble(parts.group(4)) : 0;
    put(Reading.DURATION, seconds);
    if (parts.group(1).length() == 2 && first < 24 && (three || !fraction)) {
      put(Reading.TIME_OF_DAY, three ? seconds : 60 * seconds);
    }
  }

  private void put(Reading reading, @Nullable Instant time) {
    if (time != null) {
      put(reading, time.getEpochSecond() * 1e6 + Math.floorDiv(time.getNano(), 1000));
    }
  }

  private void put(Reading reading, double value) {
    values[reading.ordinal()] = value;
    suiting |= reading.bit();
  }
}
