package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.loader.internal.cache.LookaheadWindow;

/**
 * A copy of the look-ahead window as one fetch found it, so that later ones can move the window on.
 */
public final class Foresight {
  final long[] newMasks = new long[LookaheadWindow.MAX_BATCHES];
  long ownMask;
  long staleMask;
  boolean halvesCounts;
  private final int[] byBit = new int[LookaheadWindow.RAM_BITS];
  // By each byte of a row's bits: the highest urgency among those that are set.
  private final int[] byByte = new int[Long.BYTES << Byte.SIZE];

  /** The window has just advanced, with this many upcoming batches. */
  public void copy(LookaheadWindow window, int upcoming) {
    for (int position = 0; position < upcoming; position++) {
      newMasks[position] = window.newMask(position);
    }
    for (int bit = 0; bit < byBit.length; bit++) {
      byBit[bit] = window.urgency(bit);
    }
    ownMask = window.ownMask();
    staleMask = window.staleMask();
    halvesCounts = window.halvesCounts();
  }

  /** Readies {@link #urgency}. It is apart from {@link #copy}, which runs under a lock. */
  void tabulate() {
    for (int at = 0; at < byByte.length; at++) {
      if ((at & 0xFF) != 0) {
        int lowest = byBit[(at >> Byte.SIZE) * Byte.SIZE + Integer.numberOfTrailingZeros(at)];
        byByte[at] = Math.max(byByte[at & (at - 1)], lowest);
      }
    }
  }

  /** The priority of a row by the soonest of these batches, or 0. */
  int urgency(long bits) {
    return Math.max(ofFourBytes(0, (int) bits), ofFourBytes(0x400, (int) (bits >>> Integer.SIZE)));
  }

  private int ofFourBytes(int table, int bits) {
    return Math.max(
        Math.max(byByte[table | (bits & 0xFF)], byByte[table | 0x100 | (bits >>> 8 & 0xFF)]),
        Math.max(
            byByte[table | 0x200 | (bits >>> 16 & 0xFF)], byByte[table | 0x300 | bits >>> 24]));
  }
}
