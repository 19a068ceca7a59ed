package io.graphfeed.preprocess.internal.tasks;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.TimeRange;
import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.dataset.internal.time.TimeLength;
import io.graphfeed.dataset.internal.time.TimeScale;
import io.graphfeed.preprocess.internal.attributes.ValueShapes;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import io.graphfeed.preprocess.internal.spec.TaskTableSpec;
import io.graphfeed.preprocess.internal.spec.WindowSpec;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The times of a window task's seeds, numbered in ascending order as <i>steps</i>. Training steps
 * back from where validation begins, and the others step forward from where they begin. So no
 * window reaches into the next split, and none overlaps another.
 *
 * @param runs one for each split
 */
public record WindowTimes(long length, List<Run> runs) implements Serializable {
  static final long NO_STEP = -1;
  private static final long MOST_UNASKED_STEPS = 20_000;

  /** {@code count} times, from {@code first}. */
  public record Run(long first, long count) implements Serializable {}

  public static void checkLength(String length) {
    require(
        TimeLength.parse(length).filter(parsed -> parsed.count() > 0).isPresent(),
        "a window is a positive integer, or a duration such as 30d or 12h; not '%s'",
        length);
  }

  static WindowTimes of(TaskTableSpec table, ValueShapes events, RowRules rules) {
    WindowSpec window = requireNonNull(table.window());
    SplitRule.ByTime limits = (SplitRule.ByTime) table.task().split();
    String task = table.task().name();
    boolean dates = events.calendarTimes();
    ToLongFunction<String> timeOf =
        text -> {
          Moment moment = SplitRule.ByTime.moment(text);
          require(
              moment.calendar == dates || rules.timeUnit() != null,
              "the times of task '%s' are %s, unlike %s; say what integers count with time_unit",
              task,
              dates ? "dates" : "integers",
              text);
          return rules.timeOf(moment);
        };
    TimeRange rows = requireNonNull(events.times());
    long since = window.since() == null ? rows.earliest() : timeOf.applyAsLong(window.since());
    long until = window.until() == null ? rows.latest() : timeOf.applyAsLong(window.until());
    long validation = timeOf.applyAsLong(limits.validationFrom());
    long test = timeOf.applyAsLong(limits.testFrom());
    TimeUnit unit = rules.timeUnit() == null && dates ? TimeUnit.MICROSECONDS : rules.timeUnit();
    long length = lengthOf(window.length(), dates, unit, task);
    WindowTimes times =
        new WindowTimes(
            length,
            List.of(
                run(validation, length, since, Math.min(validation, until), WindowSpec.NO_LIMIT),
                run(
                    validation,
                    length,
                    Math.max(validation, since),
                    Math.min(test, until),
                    window.evalTimes()),
                run(test, length, Math.max(test, since), until, window.evalTimes())));
    String covered = TimeScale.describe(new TimeRange(since, Math.max(since, until)), unit);
    require(
        times.steps() > 0,
        "task '%s' has no window of %s within a split and within the times that %s covers, %s",
        task,
        window.length(),
        table.source().name(),
        covered);
    // One stray date, such as the year 9999, would make rows for every node up to it.
    require(
        times.steps() <= MOST_UNASKED_STEPS || (window.since() != null && window.until() != null),
        "task '%s' would have %d windows, since the times of %s run %s; state the period that the"
            + " table covers with since and until",
        task,
        times.steps(),
        table.source().name(),
        covered);
    return times;
  }

  private static long lengthOf(String text, boolean dates, @Nullable TimeUnit unit, String task) {
    TimeLength given = TimeLength.parse(text).orElseThrow();
    Duration duration = given.length();
    if (duration == null) {
      require(
          !dates, "the times of task '%s' are dates, so its window needs a unit, as in 30d", task);
      return given.count();
    }
    require(
        unit != null,
        "the times of task '%s' are integers, so its window is one too, unless the job has a time_unit",
        task);
    long length = requireNonNull(unit).convert(duration);
    require(
        Duration.of(length, unit.toChronoUnit()).equals(duration),
        "the window of task '%s', %s, is not a whole number of %s",
        task,
        text,
        TimeScale.name(unit));
    return length;
  }

  /** The first windows between two times that are a whole number of lengths from the anchor. */
  private static Run run(long anchor, long length, long from, long to, long most) {
    long first = from + Math.floorMod(anchor - from, length);
    long count = first >= to ? 0 : Long.divideUnsigned(to - first, length);
    return new Run(first, Math.min(most, count));
  }

  long steps() {
    return runs.stream().mapToLong(Run::count).sum();
  }

  /** The step in whose window an event is: after the step's time, and at most a length later. */
  long stepOf(long time) {
    long before = 0;
    for (Run run : runs) {
      if (time > run.first && time <= run.first + run.count * length) {
        return before + (time - run.first - 1) / length;
      }
      before += run.count;
    }
    return NO_STEP;
  }

  Split splitOf(long step) {
    long train = runs.get(0).count;
    return step < train
        ? Split.TRAIN
        : step < train + runs.get(1).count ? Split.VALIDATION : Split.TEST;
  }

  long timeOf(long step) {
    int run = 0;
    for (; step >= runs.get(run).count; run++) {
      step -= runs.get(run).count;
    }
    return runs.get(run).first + step * length;
  }
}
