package io.graphfeed.preprocess.internal.spec;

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
public record RowRules(long seed, @Nullable TimeUnit timeUnit, Map<String, Long> counts)
    implements Serializable {
  public static final long MAX_NODES = 1L << 40;
  public static final long NOT_COUNTED = -1;

  public long countOf(String nodeType) {
    return counts.getOrDefault(nodeType, NOT_COUNTED);
  }

  public long timeOf(Moment moment) {
    return moment.calendar && timeUnit != null
        ? Math.floorDiv(moment.value, timeUnit.toMicros(1))
        : moment.value;
  }
}
