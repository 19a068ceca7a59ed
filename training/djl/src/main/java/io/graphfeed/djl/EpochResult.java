package io.graphfeed.djl;

import org.jspecify.annotations.Nullable;

/**
 * The figures of an epoch, or of its steps so far.
 *
 * @param totals the sums over its training batches, of all ranks
 * @param seconds the time that those steps took, without validation and checkpoints
 * @param validation the {@link Metric} on that split; null until the epoch ends, or with no split
 */
public record EpochResult(int epoch, Totals totals, double seconds, @Nullable Double validation) {
  static EpochResult start(int epoch) {
    return new EpochResult(epoch, Totals.NONE, 0, null);
  }

  /** The mean over training seeds, each at the weights of its step and with dropout. */
  public double loss() {
    return totals.loss();
  }
}
