package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import java.util.Arrays;

/**
 * A list of the rows that may enter a cache, or of those that may leave it, with their priorities.
 * Its loops are branch-free, because comparisons of priorities would be mispredicted.
 */
final class SwapCandidates implements AutoCloseable {
  // Each is an index in the batch or a slot, above a byte of priority.
  private final HostBuffer packed = new HostBuffer(0);
  private final int[] histogram = new int[LookaheadWindow.PRIORITIES];
  private long address;
  private int count;

  void reset(int most) {
    address = packed.reserve(Long.BYTES * (most + 1L), 0);
    count = 0;
  }

  /** {@code wanted} is 1 to add it and 0 not to. */
  void add(long index, int priority, int wanted) {
    Memory.putLong(address, count, index << 8 | priority);
    count += wanted;
  }

  int count() {
    return count;
  }

  int index(int candidate) {
    return (int) (Memory.getLong(address, candidate) >> 8);
  }

  /**
   * Leaves the best misses, and the worst residents, for as long as a swap is a gain. Returns the
   * priority that a miss had to beat.
   */
  static int keepOnlySwaps(SwapCandidates misses, SwapCandidates residents, int emptySlots) {
    int[] entering = misses.histogram();
    int[] leaving = residents.histogram();
    leaving[0] = emptySlots;
    int best = LookaheadWindow.PRIORITIES - 1;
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
    return best;
  }

  private int[] histogram() {
    Arrays.fill(histogram, 0);
    for (int i = 0; i < count; i++) {
      histogram[(int) Memory.getLong(address, i) & 0xFF]++;
    }
    return histogram;
  }

  /** Keeps the priorities past the cut in this direction, and the first {@code quota} at it. */
  private void keepBeyond(int cut, int direction, int quota) {
    int kept = 0;
    int left = quota;
    for (int i = 0; i < count; i++) {
      long candidate = Memory.getLong(address, i);
      int distance = direction * (((int) candidate & 0xFF) - cut);
      int taken = oneIfZero(distance) & oneIfPositive(left);
      left -= taken;
      Memory.putLong(address, kept, candidate);
      kept += taken | oneIfPositive(distance);
    }
    count = kept;
  }

  private static int oneIfZero(int value) {
    return ~(value | -value) >>> 31;
  }

  private static int oneIfPositive(int value) {
    return -value >>> 31;
  }

  @Override
  public void close() {
    packed.close();
  }
}
