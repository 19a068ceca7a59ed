package io.graphfeed.loader;

import io.graphfeed.loader.internal.epoch.EpochSchedule;
import java.util.Iterator;

/** A loader's batches for one epoch, in the order of their numbers. */
public final class Epoch implements Iterable<Minibatch> {
  private final Loader loader;
  private final Pipeline pipeline;
  private final int number;
  private final EpochSchedule schedule;
  private final long firstBatch;
  private final long firstStep;

  Epoch(Loader loader, Pipeline pipeline, int number, EpochSchedule schedule) {
    this(loader, pipeline, number, schedule, 0);
  }

  private Epoch(
      Loader loader, Pipeline pipeline, int number, EpochSchedule schedule, long firstBatch) {
    this.loader = loader;
    this.pipeline = pipeline;
    this.number = number;
    this.schedule = schedule;
    this.firstBatch = firstBatch;
    this.firstStep = schedule.firstStep(firstBatch);
  }

  /**
   * This epoch from the batch with this {@linkplain Minibatch#number number} on. Earlier batches
   * are not made, and the rest are those of an unbroken run.
   *
   * <p>Give every rank the same number: after {@code s} steps of {@code n} ranks it is {@code s *
   * n}. If it falls within a step, a rank whose batch of that step is done takes an empty one in
   * its place, unless ranks are {@linkplain Remainder#UNEVEN uneven}. If you state {@link
   * Remainder#PAD} or {@link Remainder#DROP}, every batch is full, and such a number is refused.
   *
   * @param batch from 0 to {@link #totalSize}, which leaves no batch
   */
  public Epoch from(long batch) {
    return new Epoch(loader, pipeline, number, schedule, batch);
  }

  public Loader loader() {
    return loader;
  }

  public int number() {
    return number;
  }

  /** The number of batches that this loader's iterator gives. */
  public long size() {
    return schedule.size() - firstStep;
  }

  /** The number of batches in the whole epoch, over all ranks, with empty and padded ones. */
  public long totalSize() {
    return schedule.totalSize();
  }

  /** Starts to prefetch. Any earlier iterator of this loader stops working. */
  @Override
  public Iterator<Minibatch> iterator() {
    return pipeline.start(number, firstBatch);
  }
}
