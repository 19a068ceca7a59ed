package io.graphfeed.loader.internal.placement;

import java.util.Collections;
import java.util.List;

/**
 * The GPUs that share one plan, and the bytes that automatic placement may take on each. There are
 * several if they pool their cache, and none on the CPU.
 */
public record GpuBudgets(List<Integer> ordinals, List<Long> bytes) {
  public static final GpuBudgets NONE = new GpuBudgets(List.of(), List.of());

  /** Whether both lists share a GPU, or both are empty and so stand for the CPU. */
  boolean overlap(List<Integer> others) {
    return ordinals.equals(others) || !Collections.disjoint(ordinals, others);
  }

  long least() {
    return bytes.isEmpty() ? 0 : Collections.min(bytes);
  }
}
