package io.graphfeed.loader.internal.cache;

import java.util.List;

/**
 * The batches that a cache knows to be coming, from all its readers. Each has one of 16 bits, which
 * the cache sets on its rows in every group. A batch that finds no bit free waits for one, or goes
 * unannounced.
 *
 * <p>{@link #advance} says what to do to the rows for one fetch, in this order: clear the stale
 * bits and halve the counts everywhere, set the arrivals' bits, and clear the batch's own bit.
 */
public final class LookaheadWindow {
  public static final int BITS = 16;

  /** The batch that is being fetched still has its bit while later ones get theirs. */
  public static final int MAX_BATCHES = BITS - 1;

  public static final int DEFAULT_BATCHES = 8;

  /** The ranks of rows: 0 is an empty slot, then come use counts, and last the rows needed soon. */
  public static final int RANKS = 256;

  // A reader that lets this many fetches pass has paused or gone.
  private static final int PATIENCE = 24;
  // Keeps use counts within 16 bits, and lets them follow a change of workload.
  private static final int HALF_LIFE = 1 << 14;

  private final Object[] readers = new Object[BITS];
  private final long[] serials = new long[BITS];
  private final int[] positions = new int[BITS];
  private final long[] seenAt = new long[BITS];
  private final int[] arrivals = new int[MAX_BATCHES];
  private long fetches;
  private int live;
  private int own;
  private int stale;

  public void advance(BatchRows batch, List<BatchRows> upcoming) {
    fetches++;
    own = maskOf(batch);
    stale = 0;
    for (int bit = 0; bit < BITS; bit++) {
      boolean skipped = batch.reader.equals(readers[bit]) && serials[bit] < batch.serial;
      if (skipped || fetches - seenAt[bit] > PATIENCE) {
        stale |= 1 << bit;
      }
    }
    stale &= live & ~own;
    live &= ~stale;
    for (int position = 0; position < upcoming.size(); position++) {
      see(upcoming.get(position), position);
    }
    live &= ~own;
  }

  private void see(BatchRows batch, int position) {
    int known = maskOf(batch);
    int bit = Integer.numberOfTrailingZeros(known != 0 ? known : ~live);
    arrivals[position] = known == 0 && bit < BITS ? 1 << bit : 0;
    if (bit < BITS) {
      live |= 1 << bit;
      readers[bit] = batch.reader;
      serials[bit] = batch.serial;
      positions[bit] = position;
      seenAt[bit] = fetches;
    }
  }

  private int maskOf(BatchRows batch) {
    for (int bit = 0; bit < BITS; bit++) {
      if ((live >> bit & 1) != 0 && serials[bit] == batch.serial) {
        return 1 << bit;
      }
    }
    return 0;
  }

  /** The mask to set on the rows of the upcoming batch at this position, or 0. */
  public int arrival(int position) {
    return arrivals[position];
  }

  public int ownMask() {
    return own;
  }

  /** The bits of batches that will not be fetched after all. */
  public int staleMask() {
    return stale;
  }

  public boolean halvesCounts() {
    return fetches % HALF_LIFE == 0;
  }

  /** The rank of a row that has this bit: higher if its batch comes sooner. */
  public int urgency(int bit) {
    return (live >> bit & 1) == 0 ? 0 : RANKS - 1 - positions[bit] - (int) (fetches - seenAt[bit]);
  }
}
