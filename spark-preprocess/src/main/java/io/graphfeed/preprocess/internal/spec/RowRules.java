package io.graphfeed.preprocess.internal.spec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.time.Moment;
import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The options that apply to the rows of every table.
 *
 * @param timeUnit what dates are counted in, if the user or an earlier dataset said
 * @param counts the node types whose ids are the rows below a count
 */
public record RowRules(
    long seed, @Nullable TimeUnit timeUnit, Map<String, Long> counts, @Nullable TimeCut cut)
    implements Serializable {
  public static final long MAX_NODES = 1L << 40;
  public static final long NOT_COUNTED = -1;

  public long countOf(String nodeType) {
    return counts.getOrDefault(nodeType, NOT_COUNTED);
  }

  /** The time before it is rounded to the unit: in microseconds, if there is one. */
  public long exactTimeOf(Moment moment) {
    require(
        timeUnit != null || cut == null || cut.calendar() == moment.calendar,
        "either cut_at or a table's time is an integer and the other is a date; say what the"
            + " integers count with time_unit");
    return exact(moment.value, moment.calendar);
  }

  private long exact(long time, boolean calendar) {
    return calendar || timeUnit == null ? time : timeUnit.toMicros(time);
  }

  public long timeOfExact(long exactTime) {
    return timeUnit == null ? exactTime : Math.floorDiv(exactTime, timeUnit.toMicros(1));
  }

  public boolean isAfterCut(long exactTime) {
    return cut != null && exactTime > exact(cut.value(), cut.calendar());
  }

  public long timeOf(Moment moment) {
    return moment.calendar && timeUnit != null
        ? Math.floorDiv(moment.value, timeUnit.toMicros(1))
        : moment.value;
  }
}
