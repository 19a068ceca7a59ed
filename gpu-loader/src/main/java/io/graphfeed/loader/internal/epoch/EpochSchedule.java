package io.graphfeed.loader.internal.epoch;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.Remainder;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.sample.BatchKeys;
import io.graphfeed.loader.internal.sample.ranked.Gaussian;

/** Which batches a loader makes in an epoch, and the keys that decide their content. */
public final class EpochSchedule {
  private static final int SHUFFLE_STREAM = 0;
  private static final int SAMPLE_STREAM = 1;

  private static final int EPOCH_STREAM = 0;
  private static final int PERIOD_STREAM = 1;
  private static final int FIXED_STREAM = 2;

  private final BatchPlan plan;
  private final long items;
  private final int batchSize;
  private final long seed;
  private final int rank;
  private final int ranks;
  private final Remainder remainder;
  private final boolean resumesWithinStep;
  private final int batchPeriod;
  private final long uncutSize;
  // The batches from this number on are empty.
  private final long filledSize;
  private final long totalSize;

  /** {@code stated} is whether the user chose the remainder. */
  public EpochSchedule(
      BatchPlan plan,
      long seed,
      long maxBatches,
      int rank,
      int ranks,
      Remainder remainder,
      boolean stated) {
    this.resumesWithinStep = !stated || remainder == Remainder.EMPTY;
    this.plan = plan;
    this.items = plan.seeds.itemCount;
    this.batchSize = plan.seeds.batchSize;
    this.seed = seed;
    this.rank = rank;
    this.ranks = ranks;
    this.remainder = remainder;
    this.batchPeriod = plan.hops.options.batchPeriod;
    this.uncutSize = Sizes.ceilDiv(items, batchSize);
    long limited = Math.min(maxBatches, uncutSize);
    this.totalSize =
        switch (remainder) {
          case EMPTY, PAD -> Sizes.ceilDiv(limited, ranks) * ranks;
          case DROP -> Math.min(limited, items / batchSize) / ranks * ranks;
          case UNEVEN -> limited;
        };
    this.filledSize = remainder == Remainder.EMPTY ? limited : totalSize;
  }

  /** Every seed once, for one rank. */
  public EpochSchedule wholeEpoch() {
    return new EpochSchedule(plan, seed, Long.MAX_VALUE, 0, 1, Remainder.UNEVEN, true);
  }

  /** The number of batches of all ranks together. */
  public long totalSize() {
    return totalSize;
  }

  /** The number of steps that this rank takes. */
  public long size() {
    return ownBatchesBefore(totalSize);
  }

  private long ownBatchesBefore(long number) {
    return Math.max(0, Sizes.ceilDiv(number - rank, ranks));
  }

  /** The step at which this rank resumes, if the batches before {@code firstBatch} are done. */
  private long firstStep(long firstBatch) {
    require(
        firstBatch >= 0 && firstBatch <= totalSize,
        "the batch to start from is 0 to %d, the end of the epoch, not %d",
        totalSize,
        firstBatch);
    if (remainder == Remainder.UNEVEN) {
      return ownBatchesBefore(firstBatch);
    }
    long step = firstBatch / ranks;
    require(
        resumesWithinStep || firstBatch % ranks == 0,
        "batch %d is within a step of %d ranks, and the remainder '%s' allows no empty batch to"
            + " stand for those that are done; start from %d or %d",
        firstBatch,
        ranks,
        remainder,
        step * ranks,
        (step + 1) * ranks);
    return step;
  }

  /** The steps that this rank has left, if the batches before {@code firstBatch} are done. */
  public long sizeFrom(long firstBatch) {
    return size() - firstStep(firstBatch);
  }

  /** This rank's batches of an epoch, if those before {@code firstBatch} are done. */
  public BatchSource from(int epoch, long firstBatch) {
    return new BatchSource() {
      private long step = firstStep(firstBatch);

      @Override
      public boolean hasNext() {
        return step < size();
      }

      @Override
      public void describeNext(BatchKeys keys) {
        fill(keys, epoch, step++, firstBatch);
      }
    };
  }

  /** Describes this rank's batch at {@code step}. One before {@code firstBatch} has no seeds. */
  public void fill(BatchKeys keys, int epoch, long step, long firstBatch) {
    fillDraws(keys, seed, epoch, rank + step * ranks);
    keys.given = null;
    keys.firstItem = keys.number * plan.maxSeeds() % items;
    if (keys.number < firstBatch || keys.number >= filledSize) {
      keys.seedCount = 0;
    } else if (remainder == Remainder.PAD) {
      keys.seedCount = plan.maxSeeds();
    } else {
      keys.seedCount = (int) Math.min(batchSize, items - keys.firstItem);
    }
  }

  /** Sets the keys of a batch's random choices. */
  void fillDraws(BatchKeys keys, long seed, int epoch, long number) {
    long epochKey = Hash.at(Hash.at(seed, EPOCH_STREAM), epoch);
    keys.epoch = epoch;
    keys.number = number;
    keys.shuffleKey = Hash.at(epochKey, SHUFFLE_STREAM);
    keys.sampleKey = Hash.at(Hash.at(epochKey, SAMPLE_STREAM), keys.number);
    keys.fixedKey = Hash.at(seed, FIXED_STREAM);
    fillPeriod(keys, seed, epoch * uncutSize + keys.number);
  }

  // Only the host computes the weights, and StrictMath gives the same bits on every JVM.
  private void fillPeriod(BatchKeys keys, long seed, long batchesSoFar) {
    long periods = Hash.at(seed, PERIOD_STREAM);
    long period = Math.floorDiv(batchesSoFar, batchPeriod);
    double angle = Math.PI / 2 * Math.floorMod(batchesSoFar, batchPeriod) / batchPeriod;
    keys.periodKey = Hash.at(periods, period);
    keys.nextPeriodKey = Hash.at(periods, period + 1);
    keys.cosine = (int) Math.round(Gaussian.ONE * StrictMath.cos(angle));
    keys.sine = (int) Math.round(Gaussian.ONE * StrictMath.sin(angle));
  }
}
