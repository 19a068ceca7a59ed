package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.RowList;
import java.util.function.LongToIntFunction;

/** Decides which rows hold a cache's slots. Its state is off-heap, and it is not thread-safe. */
public interface EvictionPolicy extends AutoCloseable {
  /** Stands for no slot. */
  int NONE = -1;

  int MAX_SLOTS = (1 << 30) + (1 << 29);

  /** The place of a row of the batch that is being fetched, among the marks of {@link #foresee}. */
  int LEAVING = LookaheadWindow.RAM_BITS;

  RowList NO_ROWS = new RowList(true);

  /** The most that any policy spends for each row of its group. */
  int BYTES_PER_ROW = 16;

  /** The same for the GPU's cache, whose window is shorter. */
  int GPU_BYTES_PER_ROW = 8;

  /** The most that it spends for each slot, besides the features' own bytes. */
  int BYTES_PER_SLOT = 24;

  /** {@code slots} is 1 or more. */
  static EvictionPolicy create(CachePolicy kind, long rows, int slots, ReadAhead.Limits limits) {
    return new DeduplicatingPolicy(
        switch (kind) {
          case LOOKAHEAD -> new LookaheadPolicy(rows, slots, limits);
          case S3_FIFO -> new S3FifoPolicy(rows, slots);
          case SIEVE -> new SievePolicy(rows, slots);
          case LRU -> new LruPolicy(rows, slots);
          case CLOCK -> new ClockPolicy(rows, slots);
        });
  }

  /**
   * Shows the coming batches, before {@link #access}.
   *
   * @param marks the rows of the batches that are new in the window, with their bits as places
   */
  default void foresee(Foresight sight, RowList marks) {}

  /** Tells a new policy how often each row can be expected. */
  default void expect(LongToIntFunction frequencies) {}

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

  /** The rows that the last access admitted for later batches, with their slots as places. */
  default RowList rowsAhead() {
    return NO_ROWS;
  }

  /** How many rows the last access found only because they had been read ahead. */
  default int foundAhead() {
    return 0;
  }

  @Override
  void close();
}
