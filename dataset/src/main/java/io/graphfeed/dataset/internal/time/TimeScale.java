package io.graphfeed.dataset.internal.time;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.TimeRange;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Guesses the unit of integer times from their size, to refuse times in the wrong unit. */
public final class TimeScale {
  // Seconds since 1970 passed this in 1973. Smaller numbers may count anything.
  private static final double EPOCH_SIZE = 1e8;
  private static final double FAR = 100;
  private static final double UNIT_STEP = 1000;

  private TimeScale() {}

  /**
   * Refuses integer times that are off by orders of magnitude from those in {@code range}. The
   * least and the greatest int64 stand for no limit, and pass.
   *
   * @param what names the given times, of which {@code least} and {@code greatest} are the extremes
   */
  public static void check(
      String what, long least, long greatest, TimeRange range, @Nullable TimeUnit unit) {
    long[] given = limited(least, greatest).toArray();
    long largest = 0;
    for (long time : given) {
      if (isFarOutside(time, range)) {
        throw refusal(what, time, range, unit);
      }
      largest = Math.abs(time) > Math.abs(largest) ? time : largest;
    }
    if (unit != null && fitsInAFinerUnit(largest, range)) {
      throw refusal(what, largest, range, unit);
    }
  }

  /** Refuses two tables, each named with its times, that plainly count different units. */
  public static void checkAlike(String a, TimeRange ofA, String b, TimeRange ofB) {
    double small = Math.min(magnitude(ofA), magnitude(ofB));
    double large = Math.max(magnitude(ofA), magnitude(ofB));
    boolean overlap = covers(ofA, ofB.earliest()) || covers(ofB, ofA.earliest());
    // The year 9999, which often stands for "never", is about 150 times the present.
    boolean apart = large >= EPOCH_SIZE && large > 2 * FAR * small;
    InvalidOptionException.require(
        !apart || small == 0 || (small < EPOCH_SIZE && overlap),
        "the times of %s, %s, look like %s, but those of %s, %s, look like %s; give every table's"
            + " times in one unit, or as dates",
        a,
        describe(ofA, null),
        guess(magnitude(ofA)),
        b,
        describe(ofB, null),
        guess(magnitude(ofB)));
  }

  private static boolean isFarOutside(long time, TimeRange range) {
    double size = Math.abs((double) time);
    double stored = magnitude(range);
    return (size >= EPOCH_SIZE && size > FAR * stored)
        || (stored >= EPOCH_SIZE && time != 0 && !covers(range, time) && size < stored / FAR);
  }

  // A range that begins before 1970 covers every small number.
  private static boolean fitsInAFinerUnit(long time, TimeRange range) {
    double size = Math.abs((double) time);
    if (size < EPOCH_SIZE || size >= magnitude(range) / (UNIT_STEP / 2)) {
      return false;
    }
    for (double finer = time * UNIT_STEP; Math.abs(finer) <= magnitude(range); finer *= UNIT_STEP) {
      if (range.earliest() <= finer && finer <= range.latest()) {
        return true;
      }
    }
    return false;
  }

  private static boolean covers(TimeRange range, long time) {
    return range.earliest() <= time && time <= range.latest();
  }

  private static double magnitude(TimeRange range) {
    return limited(range.earliest(), range.latest()).map(Math::abs).max().orElse(0);
  }

  private static LongStream limited(long... times) {
    return LongStream.of(times).filter(time -> time != Long.MIN_VALUE && time != Long.MAX_VALUE);
  }

  private static InvalidOptionException refusal(
      String what, long time, TimeRange range, @Nullable TimeUnit unit) {
    String given = what + ": " + time + " looks like " + guess(Math.abs((double) time));
    if (unit == null) {
      return new InvalidOptionException(
          given
              + ", but the dataset records no time unit, and its times, "
              + describe(range, null)
              + ", look like "
              + guess(magnitude(range))
              + "; give an integer like those, or preprocess with a time unit and give a date");
    }
    return new InvalidOptionException(
        "%s, but the dataset's times count %s, %s; give a date, or an integer in %s"
            .formatted(given, name(unit), describe(range, unit), name(unit)));
  }

  private static String guess(double size) {
    if (size < EPOCH_SIZE) {
      return "a small count, such as of days";
    }
    String coarse = size < 1e11 ? "seconds" : "milliseconds";
    String fine = size < 1e17 ? "microseconds" : "nanoseconds";
    return (size < 1e14 ? coarse : fine) + " since 1970";
  }

  /** The unit as jobs and manifests spell it. */
  public static String name(TimeUnit unit) {
    return unit.name().toLowerCase(Locale.ROOT);
  }

  /** What is known of a dataset's times, for people. */
  public static Optional<String> summary(@Nullable TimeRange range, @Nullable TimeUnit unit) {
    String counted = unit == null ? "integers of no stated unit" : name(unit);
    if (range == null) {
      return unit == null ? Optional.empty() : Optional.of(counted);
    }
    return Optional.of(counted + ", " + describe(range, unit));
  }

  /** The range's integers, and its dates too if the unit is known. */
  public static String describe(TimeRange range, @Nullable TimeUnit unit) {
    String numbers = "from " + range.earliest() + " to " + range.latest();
    return unit == null
        ? numbers
        : numbers + " (" + date(range.earliest(), unit) + " to " + date(range.latest(), unit) + ")";
  }

  private static Instant date(long time, TimeUnit unit) {
    return Instant.ofEpochMilli(unit.toMillis(time));
  }
}
