package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.model.ValueType.TEXT;
import static io.graphfeed.loader.internal.options.model.ValueType.choice;

import io.graphfeed.dataset.TimeRange;
import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.dataset.internal.time.TimeLength;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.ValueType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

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

  private static final Pattern SECONDS = Pattern.compile("\\d{1,11}\\.\\d{1,9}");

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
  static final Option<TimeLength> WINDOW =
      Option.of(
          "window",
          "LENGTH",
          ValueType.single(
              TimeLength.FORMS,
              "int | str | timedelta | np.timedelta64",
              text -> TimeLength.parse(text).orElseThrow(IllegalArgumentException::new)),
          "Look back at most this far, such as 30d, 12h or an integer in the dataset's"
              + " unit. It implies --temporal. Default: no limit.");

  /** The value of {@link #AS_OF} that stands for the last time in the dataset. */
  public static final String LATEST = "latest";

  public static final Option<String> AS_OF =
      Option.of(
          "as-of",
          "TIME",
          TEXT.orInPython("int | date | np.datetime64"),
          "Give all seeds one time, as a date, an integer in the dataset's unit, or latest for its"
              + " last time. It implies --temporal. Default: each seed's own.");

  public static final List<Option<?>> ALL = List.of(TEMPORAL, EQUAL_TIMES, WINDOW, AS_OF);

  private TimeOptions() {}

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
    if (!given.has(WINDOW)) {
      return sampler;
    }
    TimeLength window = given.get(WINDOW);
    return window.length() == null
        ? sampler.window(window.count())
        : sampler.window(window.length());
  }

  static void apply(OptionValues given, LoaderBuilder builder) {
    if (!given.has(AS_OF)) {
      return;
    }
    String text = given.get(AS_OF);
    if (text.equals(LATEST)) {
      Optional<TimeRange> times = builder.dataset().timeRange();
      given.require(
          times.isPresent(), "the dataset records no latest time; give one with %s", AS_OF);
      builder.asOf(times.orElseThrow().latest());
      return;
    }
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
