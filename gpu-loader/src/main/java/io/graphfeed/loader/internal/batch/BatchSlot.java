package io.graphfeed.loader.internal.batch;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.internal.sample.BatchKeys;
import java.util.List;
import java.util.function.Supplier;

/**
 * The reusable buffers of one batch. Its owner fills in its keys, starts it, fetches it, and then
 * awaits or cancels it, each step in the same order of slots. Counts and addresses hold from the
 * end of {@link #await} until the release.
 *
 * <p>The large buffers, those of the features, are lent to a slot only from its fetch on. So a
 * batch that waits in the look-ahead window costs little.
 */
public interface BatchSlot {
  BatchKeys keys();

  /** Begins to sample the batch that its keys describe, without waiting. */
  void start();

  /** Asks the coming fetch to make these arrays too, if its device gains from that. */
  default void convertInFetch(Supplier<List<List<ArrayCopy>>> outputs) {}

  /** Where the fetch has made one of those arrays, or 0. */
  default long converted(int output) {
    return 0;
  }

  /** Queues the fetch of its features. Caches are shown the first {@code count} later slots. */
  void fetch(List<BatchSlot> later, int count);

  /** Waits for the fetch or, if none was queued, for the sampling. */
  void await() throws InterruptedException;

  /** The same, but an interrupt becomes an unchecked error and stays set. */
  default void awaitOrThrow() {
    try {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GraphFeedException("interrupted while waiting for a batch", e);
    }
  }

  /** Gives up the batch; the slot can then be started again. */
  void cancel();

  /** Lets the buffers be reused after what is now queued on the consumer's CUDA stream. */
  void releaseAfter(long stream);

  /** Of an awaited batch. On a GPU the copies are only queued; release it after that stream. */
  void export(List<ArrayCopy> copies, long stream);

  SampledArrays arrays();

  long feature(int index);

  BatchCounters counters();
}
