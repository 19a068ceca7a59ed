package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.model.ValueType.TEXT;
import static io.graphfeed.loader.internal.options.model.ValueType.choice;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.ValueType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The options of temporal sampling. */
public final class TimeOptions {
  enum Temporal {
    UNIFORM,
    RECENT,
    OFF
  }

  enum EqualTimes {
    INCLUDE,
    EXCLUDE
  }

  /** A length of time, or with no {@code length} a count of the dataset's unit. */
  record Window(long count, @Nullable Duration length) {
    Sampler applyTo(Sampler sampler) {
      return length == null ? sampler.window(count) : sampler.window(length);
    }

    @Override
    public String toString() {
      return length == null ? Long.toString(count) : length.toString();
    }
  }

  private static final Pattern LENGTH = Pattern.compile("([+-]?\\d{1,19}) ?([a-zA-Z]*)");
  private static final Pattern SECONDS = Pattern.compile("\\d{1,11}\\.\\d{1,9}");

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

  static final Option<Temporal> TEMPORAL =
      Option.of(
          "temporal",
          "uniform|recent|off",
          choice(Temporal.values()).orInPython("bool"),
          "Sample only from each seed's past, either uniformly or the most recent edges."
              + " Default: uniform if the task has times or the seeds are given times, and"
              + " otherwise off.");
  static final Option<EqualTimes> EQUAL_TIMES =
      Option.of(
          "equal-times",
          "include|exclude",
          choice(EqualTimes.values()),
          "Say whether a seed sees what has exactly its own time. It implies --temporal."
              + " Default: include for a seed node, and exclude for a seed edge.");
  static final Option<Window> WINDOW =
      Option.of(
          "window",
          "LENGTH",
          ValueType.single(
              "an integer, or one followed by w, d, h, min, s, ms, us or ns",
              "int | str | timedelta | np.timedelta64",
              TimeOptions::window),
          "Look back at most this far, such as 30d, 12h or an integer in the dataset's"
              + " unit. It implies --temporal. Default: no limit.");
  static final Option<String> AS_OF =
      Option.of(
          "as-of",
          "TIME",
          TEXT.orInPython("int | date | np.datetime64"),
          "Give all seeds one time, as a date or an integer in the dataset's unit. It"
              + " implies --temporal. Default: each seed's own.");

  public static final List<Option<?>> ALL = List.of(TEMPORAL, EQUAL_TIMES, WINDOW, AS_OF);

  private TimeOptions() {}

  private static Window window(String text) {
    Matcher parts = LENGTH.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException();
    }
    long count = Long.parseLong(parts.group(1));
    if (parts.group(2).isEmpty()) {
      return new Window(count, null);
    }
    ChronoUnit unit = UNITS.get(parts.group(2).toLowerCase(Locale.ROOT));
    if (unit == null || Math.abs(count * (double) unit.getDuration().toSeconds()) >= 0x1p62) {
      throw new IllegalArgumentException();
    }
    return new Window(count, unit.getDuration().multipliedBy(count));
  }

  static boolean isOff(OptionValues given) {
    return given.has(TEMPORAL) && given.get(TEMPORAL) == Temporal.OFF;
  }

  static void check(OptionValues given) {
    for (Option<?> option : List.of(EQUAL_TIMES, WINDOW, AS_OF)) {
      given.require(
          !isOff(given) || !given.has(option),
          "%s conflicts with %s",
          option,
          given.spell(TEMPORAL, Temporal.OFF));
    }
  }

  static Sampler refine(OptionValues given, Sampler plain) {
    Sampler sampler = plain;
    if (given.has(TEMPORAL)) {
      sampler =
          switch (given.get(TEMPORAL)) {
            case UNIFORM -> plain.temporal();
            case RECENT -> plain.mostRecent();
            case OFF -> plain.ignoringTime();
          };
    }
    if (given.has(EQUAL_TIMES)) {
      sampler = sampler.equalTimes(given.get(EQUAL_TIMES) == EqualTimes.INCLUDE);
    }
    return given.has(WINDOW) ? given.get(WINDOW).applyTo(sampler) : sampler;
  }

  static void apply(OptionValues given, LoaderBuilder builder) {
    if (!given.has(AS_OF)) {
      return;
    }
    String text = given.get(AS_OF);
    Moment moment = new Moment();
    if (!Moment.parse(text, moment)) {
      given.require(SECONDS.matcher(text).matches(), "%s '%s' %s", AS_OF, text, Moment.NOT_A_TIME);
      BigDecimal[] seconds = new BigDecimal(text).divideAndRemainder(BigDecimal.ONE);
      builder.asOf(
          Instant.ofEpochSecond(seconds[0].longValue(), seconds[1].movePointRight(9).longValue()));
    } else if (moment.calendar) {
      builder.asOf(Instant.EPOCH.plus(moment.value, ChronoUnit.MICROS).plusNanos(moment.nanos));
    } else {
      builder.asOf(moment.value);
    }
  }
}
