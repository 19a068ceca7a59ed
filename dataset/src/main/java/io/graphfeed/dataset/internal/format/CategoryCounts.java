package io.graphfeed.dataset.internal.format;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads from a feature's fitted transform how many category indexes each of its columns has. */
public final class CategoryCounts {
  /** The key under which {@code features: auto} records them. */
  public static final String KEY = "counts";

  private static final String STEP = "category_index";

  private CategoryCounts() {}

  /** Empty unless the feature holds category indexes. */
  public static List<Long> of(Manifest.Feature feature) {
    Map<String, Object> state = Objects.requireNonNullElse(feature.transform(), Map.of());
    if (state.get(KEY) instanceof List<?> counts) {
      return counts.stream().map(count -> ((Number) count).longValue()).toList();
    }
    Object last =
        state.get("steps") instanceof List<?> steps && !steps.isEmpty()
            ? steps.get(steps.size() - 1)
            : "";
    // That step keeps one more index for whatever is unknown.
    if (STEP.equals(last) && state.get("categories") instanceof List<?> columns) {
      return columns.stream().map(names -> ((List<?>) names).size() + 1L).toList();
    }
    if (last instanceof Map<?, ?> step
        && step.get(STEP) instanceof Map<?, ?> options
        && options.get("size") instanceof Number size) {
      return Collections.nCopies((int) feature.array().shape()[1], size.longValue() + 1);
    }
    return List.of();
  }
}
