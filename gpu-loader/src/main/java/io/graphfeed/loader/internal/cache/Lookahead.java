package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps the rows that are needed soonest (Belady's rule) and, beyond the {@link Window}, those used
 * most. {@code cache.cu} repeats it for the GPU.
 *
 * <p>Each row has a one-byte rank. For a batch, the best misses replace the worst residents while
 * that is a gain, which two histograms settle without sorting. Only a stretch of residents twice
 * the batch's length is ranked, a different one each time, so the cost follows the batch and not
 * the cache.
 */
final class Lookahead implements Policy {
  // A row's cell is its slot plus one in 32 bits, its window bits, and its use count.
  private static final int WINDOW_SHIFT = 32;
  private static final int USES_SHIFT = 48;
  private static final long SLOT_MASK = 0xFFFF_FFFFL;
  private static final int GROUP = 256;

  private final long rowCount;
  private final int slots;
  private final Scope scope = new Scope();
  private final long cells;
  private final long owners;
  private final HostBuffer missRanks = scope.own(new HostBuffer(0));
  private final HostBuffer residentRanks = scope.own(new HostBuffer(0));
  private final Window window = new Window();
  // The best urgency among each half of the window's bits.
  private final int[] lowUrgency = new int[256];
  private final int[] highUrgency = new int[256];
  private final int[] missesByRank = new int[Window.RANKS];
  private final int[] residentsByRank = new int[Window.RANKS];
  private int used;
  private int hand;

  // Written so that the loads in warm() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  Lookahead(long rows, int slots) {
    this.rowCount = rows;
    this.slots = slots;
    cells = scope.orClose(() -> scope.own(new HostBuffer(Long.BYTES * rows))).address();
    owners = scope.orClose(() -> scope.own(new HostBuffer((long) Long.BYTES * slots))).address();
  }

  @Override
  public void expect(Frequencies frequencies) {
    for (long row = 0; row < rowCount; row++) {
      Memory.putLong(cells, row, (long) frequencies.of(row) << USES_SHIFT);
    }
  }

  @Override
  public void foresee(RowList batch, List<RowList> upcoming) {
    window.advance(batch, upcoming);
    if (window.staleMask() != 0 || window.halvesCounts()) {
      age(window.staleMask(), window.halvesCounts() ? 1 : 0);
    }
    for (int position = 0; position < upcoming.size(); position++) {
      flip(upcoming.get(position), window.arrival(position));
    }
    flip(batch, window.ownMask());
    for (int bits = 1; bits < 256; bits++) {
      int lowest = Integer.numberOfTrailingZeros(bits);
      lowUrgency[bits] = Math.max(lowUrgency[bits & (bits - 1)], window.urgency(lowest));
      highUrgency[bits] = Math.max(highUrgency[bits & (bits - 1)], window.urgency(8 + lowest));
    }
  }

  private void age(long staleMask, int halvings) {
    long kept = ((1L << USES_SHIFT) - 1) & ~(staleMask << WINDOW_SHIFT);
    for (long row = 0; row < rowCount; row++) {
      long cell = Memory.getLong(cells, row);
      Memory.putLong(cells, row, (cell & kept) | (cell >>> USES_SHIFT >>> halvings << USES_SHIFT));
    }
  }

  private void flip(RowList rows, long mask) {
    for (int first = 0; mask != 0 && first < rows.count(); first += GROUP) {
      int end = warm(rows, first);
      for (int i = first; i < end; i++) {
        long row = rows.row(i);
        Memory.putLong(cells, row, Memory.getLong(cells, row) ^ (mask << WINDOW_SHIFT));
      }
    }
  }

  // Loads wait behind stores that might alias them, so a loop with no stores takes the misses.
  private int warm(RowList rows, int first) {
    int end = Math.min(rows.count(), first + GROUP);
    long sum = 0;
    for (int i = first; i < end; i++) {
      sum += Memory.getLong(cells, rows.row(i));
    }
    sink = sum;
    return end;
  }

  @Override
  public int access(RowList rows, long found, long kept) {
    int misses = lookUp(rows, found);
    Memory.fill(kept, (long) Integer.BYTES * rows.count(), (byte) NONE);
    if (misses > 0) {
      int stretch = misses <= slots - used ? 0 : (int) Math.min(used, 2L * rows.count());
      rankResidents(stretch);
      keepOnlySwaps();
      admit(rows, found, kept, stretch);
    }
    return misses;
  }

  private int lookUp(RowList rows, long found) {
    long ranks = missRanks.reserve(rows.count(), 0);
    Arrays.fill(missesByRank, 0);
    int misses = 0;
    for (int first = 0; first < rows.count(); first += GROUP) {
      int end = warm(rows, first);
      for (int i = first; i < end; i++) {
        long row = rows.row(i);
        long cell = Memory.getLong(cells, row) + (1L << USES_SHIFT);
        Memory.putLong(cells, row, cell);
        Memory.putInt(found, i, (int) cell - 1);
        if ((int) cell == 0) {
          int rank = rank(cell);
          Memory.putByte(ranks, misses++, rank);
          missesByRank[rank]++;
        }
      }
    }
    return misses;
  }

  private void rankResidents(int stretch) {
    long ranks = residentRanks.reserve(stretch, 0);
    Arrays.fill(residentsByRank, 0);
    residentsByRank[0] = slots - used;
    for (int i = 0; i < stretch; i++) {
      int rank = rank(Memory.getLong(cells, Memory.getLong(owners, slotAt(i, used))));
      Memory.putByte(ranks, i, rank);
    }
    for (int i = 0; i < stretch; i++) {
      residentsByRank[Memory.getByte(ranks, i) & 0xFF]++;
    }
  }

  private int slotAt(int offset, int residents) {
    return offset < residents - hand ? hand + offset : offset - (residents - hand);
  }

  private int rank(long cell) {
    int bits = (int) (cell >>> WINDOW_SHIFT);
    int urgency = Math.max(lowUrgency[bits & 0xFF], highUrgency[bits >> 8 & 0xFF]);
    // The count as a float with 4 bits of fraction, which is exact below 32.
    int uses = (int) (cell >>> USES_SHIFT);
    int shift = 27 - Integer.numberOfLeadingZeros(uses | 16);
    return Math.max(urgency, 1 + 16 * shift + (uses >> shift));
  }

  /** Lowers both histograms to the number of rows of each rank that change places. */
  private void keepOnlySwaps() {
    int best = Window.RANKS - 1;
    int worst = 0;
    int admitted = 0;
    int evicted = 0;
    while (best > worst) {
      int swaps = Math.min(missesByRank[best] - admitted, residentsByRank[worst] - evicted);
      admitted += swaps;
      evicted += swaps;
      if (admitted == missesByRank[best]) {
        best--;
        admitted = 0;
      } else {
        worst++;
        evicted = 0;
      }
    }
    Arrays.fill(missesByRank, 0, best, 0);
    missesByRank[best] = admitted;
    residentsByRank[worst] = evicted;
    Arrays.fill(residentsByRank, worst + 1, Window.RANKS, 0);
  }

  private void admit(RowList rows, long found, long kept, int stretch) {
    int residents = used;
    int victim = 0;
    for (int i = 0, miss = 0; i < rows.count(); i++) {
      if (Memory.getInt(found, i) == NONE && take(missesByRank, missRanks, miss++)) {
        int slot;
        if (used < slots) {
          slot = used++;
        } else {
          while (!take(residentsByRank, residentRanks, victim)) {
            victim++;
          }
          slot = slotAt(victim++, residents);
          setSlot(Memory.getLong(owners, slot), NONE);
        }
        Memory.putLong(owners, slot, rows.row(i));
        setSlot(rows.row(i), slot);
        Memory.putInt(kept, i, slot);
      }
    }
    hand = slotAt(stretch, residents);
  }

  private static boolean take(int[] quotas, HostBuffer ranks, int index) {
    return quotas[Memory.getByte(ranks.address(), index) & 0xFF]-- > 0;
  }

  private void setSlot(long row, int slot) {
    Memory.putLong(cells, row, (Memory.getLong(cells, row) & ~SLOT_MASK) | (slot + 1));
  }

  @Override
  public void close() {
    scope.close();
  }
}
