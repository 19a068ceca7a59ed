package io.graphfeed.loader.internal.cache.unified;

import java.util.Collections;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Says how GPUs that read each other's memory divide a feature group's rows, in order of frequency.
 * Each keeps as many of the first {@code replicated} as it can. The next {@code striped} are kept
 * once, in the slots that are left. The host has the rest.
 *
 * @param local the expected share of a GPU's reads that its own memory serves
 * @param peer the same for the other GPUs' memory
 */
public record ReplicationPlan(long replicated, long striped, double local, double peer) {
  private static final int STEPS = 256;

  /** The time to read a row from each place, in any one unit. */
  public record Costs(double local, double peer, double host) {}

  /**
   * The plan with the least expected time per row.
   *
   * @param slots the number on each GPU that has any
   * @param coverage the share of all reads that go to this many of the most frequent rows
   */
  public static ReplicationPlan best(
      List<Long> slots, long rows, LongToDoubleFunction coverage, Costs costs) {
    long most = Math.min(rows, Collections.max(slots));
    // The most replication comes first, so that a tie keeps traffic off the links between GPUs.
    return IntStream.rangeClosed(0, STEPS)
        .mapToObj(step -> of(most - most * step / STEPS, slots, rows, coverage))
        .reduce((kept, next) -> next.cost(costs) < kept.cost(costs) ? next : kept)
        .orElseThrow();
  }

  private static ReplicationPlan of(
      long replicated, List<Long> slots, long rows, LongToDoubleFunction coverage) {
    long spare = slots.stream().mapToLong(own -> Math.max(0, own - replicated)).sum();
    long striped = Math.min(spare, rows - replicated);
    double covered = coverage.applyAsDouble(replicated + striped);
    double copies =
        slots.stream().mapToDouble(own -> coverage.applyAsDouble(Math.min(own, replicated))).sum();
    double local = (copies + covered - coverage.applyAsDouble(replicated)) / slots.size();
    return new ReplicationPlan(replicated, striped, local, Math.max(0, covered - local));
  }

  public long cached() {
    return replicated + striped;
  }

  public double host() {
    return Math.max(0, 1 - local - peer);
  }

  private double cost(Costs costs) {
    return local * costs.local + peer * costs.peer + host() * costs.host;
  }
}
