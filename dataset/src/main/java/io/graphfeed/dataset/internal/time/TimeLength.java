package io.graphfeed.dataset.internal.time;

import java.io.Serializable;
import java.math.BigInteger;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A length of time, or with no {@code length} a count of the unit that times are stored in. */
public record TimeLength(long count, @Nullable Duration length) implements Serializable {
  public static final String FORMS = "an integer, or one followed by w, d, h, min, s, ms, us or ns";

  private static final Pattern LENGTH = Pattern.compile("([+-]?\\d{1,19}) ?([a-zA-Z]*)");

  // There is no m, which could mean minutes or months.
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "w", ChronoUnit.WEEKS,
          "d", ChronoUnit.DAYS,
          "h", ChronoUnit.HOURS,
          "min", ChronoUnit.MINUTES,
          "s", ChronoUnit.SECONDS,
          "ms", ChronoUnit.MILLIS,
          "us", ChronoUnit.MICROS,
          "ns", ChronoUnit.NANOS);

  /** Empty unless the text has one of the {@link #FORMS}. */
  public static Optional<TimeLength> parse(String text) {
    Matcher parts = LENGTH.matcher(text);
    if (!parts.matches() || new BigInteger(parts.group(1)).bitLength() >= Long.SIZE) {
      return Optional.empty();
    }
    long count = Long.parseLong(parts.group(1));
    if (parts.group(2).isEmpty()) {
      return Optional.of(new TimeLength(count, null));
    }
    return Optional.ofNullable(UNITS.get(parts.group(2).toLowerCase(Locale.ROOT)))
        .map(ChronoUnit::getDuration)
        .filter(unit -> Math.abs(count * (double) unit.toSeconds()) < 0x1p62)
        .map(unit -> new TimeLength(count, unit.multipliedBy(count)));
  }

  @Override
  public String toString() {
    return length == null ? Long.toString(count) : length.toString();
  }
}
