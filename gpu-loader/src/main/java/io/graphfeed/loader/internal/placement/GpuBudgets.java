package io.graphfeed.loader.internal.placement;

import java.util.Collections;
import java.util.List;

/**
 * The GPUs that share one layout, and the memory that automatic choices may take on each. There are
 * several if they pool their cache, and none on the CPU.
 */
public record GpuBudgets(List<Integer> ordinals, List<Long> bytes) {
  static final GpuBudgets NONE = new GpuBudgets(List.of(), List.of());

  public static GpuBudgets of(int ordinal, long bytes) {
    return new GpuBudgets(List.of(ordinal), List.of(bytes));
  }

  /** Whether a layout for these GPUs is for the same device as this, or some of the same. */
  boolean overlap(List<Integer> others) {
    return ordinals.equals(others) || !Collections.disjoint(ordinals, others);
  }

  /** What every one of them has. */
  long least() {
    return bytes.isEmpty() ? 0 : Collections.min(bytes);
  }
}
