package io.graphfeed.loader.internal.cache;

import java.util.List;

/**
 * Tracks the batches that will soon be fetched through a cache, by any of its loaders. Each has one
 * of 16 bits, which the cache sets on the rows that the batch wants. A batch that finds no bit free
 * gets one later, or never.
 *
 * <p>After {@link #advance}, the cache updates its rows in this order: it clears the stale bits,
 * halves the use counts if that is due, sets the new batches' bits, and clears the fetched batch's
 * bit.
 */
public final class LookaheadWindow {
  public static final int BITS = 16;

  /** The batch that is being fetched still has its bit while later ones get theirs. */
  public static final int MAX_BATCHES = BITS - 1;

  public static final int DEFAULT_BATCHES = 8;

  /** Priority 0 is an empty slot, then come use counts, and last the rows needed soon. */
  public static final int PRIORITIES = 256;

  // A loader that lets this many fetches pass has paused or gone.
  private static final int PATIENCE = 24;
  // Keeps use counts within 16 bits, and lets them follow a change of workload.
  private static final int HALF_LIFE = 1 << 14;

  private final Object[] loaders = new Object[BITS];
  private final long[] serials = new long[BITS];
  private final int[] positions = new int[BITS];
  private final long[] seenAt = new long[BITS];
  private final int[] newMasks = new int[MAX_BATCHES];
  private long fetches;
  private int live;
  private int own;
  private int stale;

  public void advance(BatchRows batch, List<BatchRows> upcoming) {
    fetches++;
    own = maskOf(batch);
    stale = 0;
    for (int bit = 0; bit < BITS; bit++) {
      boolean skipped = batch.loader.equals(loaders[bit]) && serials[bit] < batch.serial;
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
    newMasks[position] = known == 0 && bit < BITS ? 1 << bit : 0;
    if (bit < BITS) {
      live |= 1 << bit;
      loaders[bit] = batch.loader;
      serials[bit] = batch.serial;
      positions[bit] = position;
      seenAt[bit] = fetches;
    }
  }

  private int maskOf(BatchRows batch) {
    for (int bit = 0; bit < BITS; bit++) {
      if (isLive(bit) && serials[bit] == batch.serial) {
        return 1 << bit;
      }
    }
    return 0;
  }

  /** The mask to set on the rows of the upcoming batch at this position, or 0. */
  public int newMask(int position) {
    return newMasks[position];
  }

  /** The bit of the batch that is being fetched, or 0. */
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

  /** The priority of a row that has this bit: higher if its batch comes sooner. */
  public int urgency(int bit) {
    return isLive(bit) ? PRIORITIES - 1 - positions[bit] - (int) (fetches - seenAt[bit]) : 0;
  }

  private boolean isLive(int bit) {
    return (live >> bit & 1) != 0;
  }
}
