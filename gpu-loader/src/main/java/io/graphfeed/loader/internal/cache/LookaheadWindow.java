package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.internal.util.Sizes;
import java.util.List;

/**
 * Tracks the batches that will soon be fetched through a cache, by any of its loaders. Each has one
 * bit, which the cache sets on the rows that the batch wants. A batch that finds no bit free gets
 * one later, or never.
 *
 * <p>After {@link #advance}, the cache updates its rows in this order: it clears the stale bits,
 * halves the use counts if that is due, sets the new batches' bits, and clears the fetched batch's
 * bit.
 */
public final class LookaheadWindow {
  public static final int GPU_BITS = 16;
  public static final int RAM_BITS = 64;

  /** The batch that is being fetched still has its bit while later ones get theirs. */
  public static final int MAX_BATCHES = RAM_BITS - 1;

  /** The least that a loader looks ahead by default. */
  public static final int DEFAULT_BATCHES = 8;

  /** Priority 0 is an empty slot, then come use counts, and last the rows needed soon. */
  public static final int PRIORITIES = 256;

  // A loader that lets this many fetches pass has paused or gone.
  private static final int PATIENCE = 24;
  // Keeps use counts within 16 bits, and lets them follow a change of workload.
  private static final int HALF_LIFE = 1 << 14;
  // Few rows stay in a cache while this many times its slots are looked up.
  private static final int ROWS_PER_SLOT = 4;

  private final int bits;
  private final Object[] loaders;
  private final long[] serials;
  private final int[] positions;
  private final long[] seenAt;
  private final long[] newMasks = new long[MAX_BATCHES];
  private long fetches;
  private long live;
  private long own;
  private long stale;

  public LookaheadWindow(int bits) {
    this.bits = bits;
    loaders = new Object[bits];
    serials = new long[bits];
    positions = new int[bits];
    seenAt = new long[bits];
  }

  /** The window past which a cache gains little more, for batches of about this many rows. */
  public static int batchesFor(long slots, long batchRows) {
    long wanted = Sizes.ceilDiv(ROWS_PER_SLOT * slots, Math.max(1, batchRows));
    return (int) Math.max(DEFAULT_BATCHES, Math.min(MAX_BATCHES, wanted));
  }

  public void advance(BatchRows batch, List<BatchRows> upcoming) {
    fetches++;
    own = maskOf(batch);
    stale = 0;
    int readers = 1;
    for (int bit = 0; bit < bits; bit++) {
      boolean same = batch.loader.equals(loaders[bit]);
      if ((same && serials[bit] < batch.serial) || fetches - seenAt[bit] > PATIENCE) {
        stale |= 1L << bit;
      } else if (!same && isLive(bit) && positions[bit] == 0) {
        readers++;
      }
    }
    stale &= live & ~own;
    live &= ~stale;
    int share = Math.max(1, (bits - 1) / readers);
    for (int position = 0; position < upcoming.size(); position++) {
      see(upcoming.get(position), position, position < share);
    }
    live &= ~own;
  }

  private void see(BatchRows batch, int position, boolean mayTakeBit) {
    long known = maskOf(batch);
    int bit = Long.numberOfTrailingZeros(known != 0 || !mayTakeBit ? known : ~live);
    newMasks[position] = known == 0 && bit < bits ? 1L << bit : 0;
    if (bit < bits) {
      live |= 1L << bit;
      loaders[bit] = batch.loader;
      serials[bit] = batch.serial;
      positions[bit] = position;
      seenAt[bit] = fetches;
    }
  }

  private long maskOf(BatchRows batch) {
    for (int bit = 0; bit < bits; bit++) {
      if (serials[bit] == batch.serial && isLive(bit)) {
        return 1L << bit;
      }
    }
    return 0;
  }

  /** The mask to set on the rows of the upcoming batch at this position, or 0. */
  public long newMask(int position) {
    return newMasks[position];
  }

  /** The bit of the batch that is being fetched, or 0. */
  public long ownMask() {
    return own;
  }

  /** The bits of batches that will not be fetched after all. */
  public long staleMask() {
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
