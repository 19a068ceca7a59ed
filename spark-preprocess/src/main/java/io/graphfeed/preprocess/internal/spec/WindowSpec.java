package io.graphfeed.preprocess.internal.spec;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a table of events is turned into labelled seeds.
 *
 * @param length an integer, or a duration such as {@code 30d}
 * @param activeOnly whether a seed needs an event in its window
 * @param evalTimes the most times that validation has, and that test has
 * @param since where the period that the table covers begins, or null for its first row
 * @param until where that period ends, or null for its last row
 */
public record WindowSpec(
    String length,
    Aggregate label,
    boolean activeOnly,
    long evalTimes,
    @Nullable String since,
    @Nullable String until)
    implements Serializable {
  public static final long NO_LIMIT = Long.MAX_VALUE;

  Map<String, Object> description() {
    Map<String, Object> description = new LinkedHashMap<>();
    description.put("window", length);
    description.put("entities", activeOnly ? "active" : "all");
    description.put("eval_times", evalTimes == NO_LIMIT ? null : evalTimes);
    description.put("since", since);
    description.put("until", until);
    description.values().removeIf(Objects::isNull);
    return description;
  }
}
