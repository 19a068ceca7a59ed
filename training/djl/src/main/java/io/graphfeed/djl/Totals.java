package io.graphfeed.djl;

import io.graphfeed.djl.internal.model.BatchScore;
import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.Minibatch;
import java.io.Serializable;

/**
 * Counts and losses, summed over batches.
 *
 * @param checksum of the batches that have seeds, or 0 unless {@link Trainer#checksum} asked for it
 * @param score the numerator of the {@link Metric}, such as the number of right predictions
 * @param outOf its denominator
 */
public record Totals(
    long batches,
    long seeds,
    long nodes,
    long edges,
    long checksum,
    LoaderStats stats,
    double lossSum,
    double score,
    double outOf)
    implements Serializable {

  public static final Totals NONE = new Totals(0, 0, 0, 0, 0, LoaderStats.NONE, 0, 0, 0);

  /** The counts of one batch, with no loss or score. */
  public static Totals of(Minibatch batch, long checksum, LoaderStats stats) {
    return new Totals(
        1, batch.seedCount(), batch.nodeCount(), batch.edgeCount(), checksum, stats, 0, 0, 0);
  }

  Totals with(BatchScore scored) {
    return new Totals(
        batches,
        seeds,
        nodes,
        edges,
        checksum,
        stats,
        scored.lossSum(),
        scored.score(),
        scored.outOf());
  }

  /** The mean loss over seeds. */
  public double loss() {
    return lossSum / Math.max(1, seeds);
  }

  public Totals plus(Totals other) {
    return new Totals(
        batches + other.batches,
        seeds + other.seeds,
        nodes + other.nodes,
        edges + other.edges,
        checksum + other.checksum,
        stats.plus(other.stats),
        lossSum + other.lossSum,
        score + other.score,
        outOf + other.outOf);
  }
}
