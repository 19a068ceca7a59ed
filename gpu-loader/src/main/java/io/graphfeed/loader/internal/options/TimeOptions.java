package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.ValueType.LONG;
import static io.graphfeed.loader.internal.options.ValueType.TEXT;
import static io.graphfeed.loader.internal.options.ValueType.choice;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.Moment;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Sampler;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** The options of temporal sampling. */
final class TimeOptions {
  enum Choice {
    UNIFORM,
    RECENT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static final Option<Choice> TEMPORAL =
      Option.of(
          "temporal",
          "uniform|recent",
          choice(Choice.values()),
          "Take only edges from before the seed's time: any, or the most recent.");
  static final Option<Long> WINDOW =
      Option.of(
          "window",
          "N",
          LONG,
          "And at most N before it, in the dataset's unit. It implies --temporal.");
  static final Option<String> AS_OF =
      Option.of(
          "as-of",
          "TIME",
          TEXT,
          "One time for all seeds: an integer, or a date. It implies --temporal.");

  static final List<Option<?>> ALL = List.of(TEMPORAL, WINDOW, AS_OF);

  private TimeOptions() {}

  static boolean areSet(OptionValues given) {
    return given.has(TEMPORAL) || given.has(WINDOW) || given.has(AS_OF);
  }

  static Sampler refine(OptionValues given, Sampler plain) {
    if (!areSet(given)) {
      return plain;
    }
    boolean recent = given.has(TEMPORAL) && given.get(TEMPORAL) == Choice.RECENT;
    Sampler sampler = recent ? plain.mostRecent() : plain.temporal();
    return given.has(WINDOW) ? sampler.window(given.get(WINDOW)) : sampler;
  }

  static void apply(OptionValues given, LoaderBuilder builder) {
    if (given.has(AS_OF)) {
      builder.asOf(asOf(given, builder.dataset()));
    }
  }

  private static long asOf(OptionValues given, GraphDataset data) {
    String text = given.get(AS_OF);
    Moment moment = new Moment();
    given.require(Moment.parse(text, moment), "%s '%s' %s", AS_OF, text, Moment.NOT_A_TIME);
    if (!moment.calendar) {
      return moment.value;
    }
    TimeUnit unit = data.timeUnit().orElse(null);
    if (unit == null) {
      throw new InvalidOptionException(
          String.format(
              Locale.ROOT,
              "the dataset was written without --time-unit, so give %s as an integer: %d if its"
                  + " times were dates, or %d if they count seconds",
              given.spell(AS_OF),
              moment.value,
              Math.floorDiv(moment.value, 1_000_000)));
    }
    return Math.floorDiv(moment.value, unit.toMicros(1));
  }
}
