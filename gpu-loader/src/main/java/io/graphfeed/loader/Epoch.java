package io.graphfeed.loader;

import java.util.Iterator;

/** A loader's batches for one epoch, in the order of their numbers. */
public final class Epoch implements Iterable<Minibatch> {
  private final Loader loader;
  private final int number;
  private final long firstBatch;
  private final long size;

  Epoch(Loader loader, int number, long firstBatch) {
    this.loader = loader;
    this.number = number;
    this.firstBatch = firstBatch;
    this.size = loader.schedule.sizeFrom(firstBatch);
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
    return new Epoch(loader, number, batch);
  }

  public Loader loader() {
    return loader;
  }

  public int number() {
    return number;
  }

  /** The number of batches that this loader's iterator gives. */
  public long size() {
    return size;
  }

  /** The number of batches in the whole epoch, over all ranks, with empty and padded ones. */
  public long totalSize() {
    return loader.schedule.totalSize();
  }

  /** Starts to prefetch. Any earlier iterator of this loader stops working. */
  @Override
  public Iterator<Minibatch> iterator() {
    return loader.pipeline.start(loader.schedule.from(number, firstBatch));
  }
}
