package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.cache.RowList;
import java.util.List;

/** Decides which rows hold a cache's slots. Its state is off-heap, and it is not thread-safe. */
public interface EvictionPolicy extends AutoCloseable {
  /** Stands for no slot. */
  int NONE = -1;

  int MAX_SLOTS = (1 << 30) + (1 << 29);

  /** The most that any policy, with the cache around it, spends for each row of its group. */
  int BYTES_PER_ROW = 8;

  /** The most that it spends for each slot, besides the features' own bytes. */
  int BYTES_PER_SLOT = 24;

  /** {@code slots} is 1 or more. */
  static EvictionPolicy create(CachePolicy kind, long rows, int slots) {
    return new DeduplicatingPolicy(
        switch (kind) {
          case LOOKAHEAD -> new LookaheadPolicy(rows, slots);
          case S3_FIFO -> new S3FifoPolicy(rows, slots);
          case SIEVE -> new SievePolicy(rows, slots);
          case LRU -> new LruPolicy(rows, slots);
          case CLOCK -> new ClockPolicy(rows, slots);
        });
  }

  /** Shows the coming batches. Call it after advancing the window, and before {@link #access}. */
  default void foresee(
      LookaheadWindow window, BatchRows batch, List<BatchRows> upcoming, int group) {}

  /** Tells a new policy how often each row can be expected. */
  default void expect(RowFrequencies frequencies) {}

  /**
   * Looks all the rows up, and then admits missed ones. An empty slot is used before any row is
   * evicted. A slot can be both found and given away, so the caller reads before it writes. A row
   * that is listed again is found or missed again, but is one use, and only its first occurrence is
   * kept.
   *
   * @param found gets an int32 per row: the slot that held it, or {@link #NONE}
   * @param kept gets an int32 per row: the slot to store it in if it was missed, or {@link #NONE}
   * @return the number of misses
   */
  int access(RowList rows, long found, long kept);

  @Override
  void close();
}
