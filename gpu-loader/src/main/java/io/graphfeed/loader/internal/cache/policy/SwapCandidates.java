package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import java.util.Arrays;

/**
 * Ranked rows that may enter a cache, or may leave it. Ranks are coin tosses, so none is branched
 * on.
 */
final class SwapCandidates implements AutoCloseable {
  // Each is a place, in a batch or among the slots, above a byte of rank.
  private final HostBuffer entries = new HostBuffer(0);
  private final int[] byRank = new int[LookaheadWindow.RANKS];
  private long address;
  private int count;

  void reset(int most) {
    address = entries.reserve(Long.BYTES * (most + 1L), 0);
    count = 0;
  }

  /** {@code wanted} is 1 to add it and 0 not to. */
  void add(long place, int rank, int wanted) {
    Memory.putLong(address, count, place << 8 | rank);
    count += wanted;
  }

  int count() {
    return count;
  }

  int place(int index) {
    return (int) (Memory.getLong(address, index) >> 8);
  }

  /** Leaves the best misses, and the worst residents, for as long as a swap is a gain. */
  static void keepOnlySwaps(SwapCandidates misses, SwapCandidates residents, int emptySlots) {
    int[] entering = misses.countRanks();
    int[] leaving = residents.countRanks();
    leaving[0] = emptySlots;
    int best = LookaheadWindow.RANKS - 1;
    int worst = 0;
    int admitted = 0;
    int evicted = 0;
    while (best > worst) {
      int swaps = Math.min(entering[best] - admitted, leaving[worst] - evicted);
      admitted += swaps;
      evicted += swaps;
      if (admitted == entering[best]) {
        best--;
        admitted = 0;
      } else {
        worst++;
        evicted = 0;
      }
    }
    misses.keepBeyond(best, 1, admitted);
    residents.keepBeyond(worst, -1, evicted);
  }

  private int[] countRanks() {
    Arrays.fill(byRank, 0);
    for (int i = 0; i < count; i++) {
      byRank[(int) Memory.getLong(address, i) & 0xFF]++;
    }
    return byRank;
  }

  /** Keeps those past the cut in this direction, and the first {@code quota} at it. */
  private void keepBeyond(int cut, int direction, int quota) {
    int kept = 0;
    int left = quota;
    for (int i = 0; i < count; i++) {
      long entry = Memory.getLong(address, i);
      int distance = direction * (((int) entry & 0xFF) - cut);
      int taken = (~(distance | -distance) & -left) >>> 31;
      left -= taken;
      Memory.putLong(address, kept, entry);
      kept += taken | (-distance >>> 31);
    }
    count = kept;
  }

  @Override
  public void close() {
    entries.close();
  }
}
