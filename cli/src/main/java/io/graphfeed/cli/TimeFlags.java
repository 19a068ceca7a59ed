package io.graphfeed.cli;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.Moment;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Sampler;
import io.graphfeed.preprocess.internal.spec.JobRecord;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of temporal sampling. */
final class TimeFlags {
  enum Choice {
    UNIFORM,
    RECENT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = "--temporal",
      paramLabel = "uniform|recent",
      description = "Take only edges from before the seed's time: any, or the most recent.")
  private @Nullable Choice choice;

  @Option(
      names = "--window",
      paramLabel = "N",
      description = "And at most N before it, in the dataset's unit. It implies --temporal.")
  private @Nullable Long window;

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description = "One time for all seeds: an integer, or a date. It implies --temporal.")
  private @Nullable String asOf;

  boolean areGiven() {
    return choice != null || window != null || asOf != null;
  }

  Sampler refine(Sampler plain) {
    if (!areGiven()) {
      return plain;
    }
    Sampler sampler = choice == Choice.RECENT ? plain.mostRecent() : plain.temporal();
    return window == null ? sampler : sampler.window(window);
  }

  void applyTo(LoaderBuilder options) {
    if (asOf != null) {
      options.asOf(timeOf(asOf, options.dataset()));
    }
  }

  private static long timeOf(String text, GraphDataset data) {
    Moment moment = new Moment();
    require(Moment.parse(text, moment), "--as-of '%s' %s", text, Moment.NOT_A_TIME);
    if (!moment.calendar) {
      return moment.value;
    }
    TimeUnit unit = new JobRecord(data.manifest().job()).timeUnit();
    if (unit == null) {
      throw new InvalidOptionException(
          Output.format(
              "the dataset was written without --time-unit, so give --as-of as an integer: %d if"
                  + " its times were dates, or %d if they count seconds",
              moment.value, Math.floorDiv(moment.value, 1_000_000)));
    }
    return Math.floorDiv(moment.value, unit.toMicros(1));
  }
}
