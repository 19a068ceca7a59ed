package io.graphfeed.loader.internal.seeds;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.time.TimeScale;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Times as a user gave them.
 *
 * @param unit what they count from 1970 UTC, or null if they are in the dataset's unit already
 */
public record GivenTimes(long[] values, @Nullable TimeUnit unit) implements Serializable {
  public static GivenTimes of(Instant... times) {
    // Nanoseconds reach only from 1678 to 2262, so they are used only where they are needed.
    TimeUnit unit =
        Arrays.stream(times).allMatch(time -> time.truncatedTo(ChronoUnit.MICROS).equals(time))
            ? MICROSECONDS
            : NANOSECONDS;
    return new GivenTimes(
        Arrays.stream(times)
            .mapToLong(time -> unit.convert(Duration.between(Instant.EPOCH, time)))
            .toArray(),
        unit);
  }

  /** In the dataset's unit, and rounded down as its own times were. */
  public long[] in(GraphDataset dataset) {
    if (unit == null) {
      return values;
    }
    TimeUnit stored = unitOf(dataset, "a date");
    long perStored = unit.convert(1, stored);
    return Arrays.stream(values)
        .map(time -> perStored > 1 ? Math.floorDiv(time, perStored) : stored.convert(time, unit))
        .toArray();
  }

  /** A window's length in the dataset's unit, rounded down. */
  static long lengthIn(GraphDataset dataset, Duration window) {
    TimeUnit stored = unitOf(dataset, "a window such as 30d");
    long length = stored.convert(window);
    require(
        length > 0,
        "the dataset's times count %s, and the window is shorter than one",
        TimeScale.name(stored));
    return length;
  }

  private static TimeUnit unitOf(GraphDataset dataset, String what) {
    require(
        dataset.timeUnit().isPresent(),
        "the dataset does not say what its times count, so it cannot take %s; give an"
            + " integer like its own, or preprocess it with --time-unit",
        what);
    return dataset.timeUnit().orElseThrow();
  }
}
