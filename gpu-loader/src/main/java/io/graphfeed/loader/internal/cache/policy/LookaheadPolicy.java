package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.cache.RowList;
import java.util.List;

/**
 * Keeps the rows that are needed soonest (Belady's rule) and, beyond the {@link LookaheadWindow},
 * those used most. {@code cache.cu} repeats it for the GPU.
 *
 * <p>Each row has a one-byte rank. For a batch, the best misses replace the worst residents while
 * that is a gain, which two histograms settle without sorting. Only a stretch of residents twice
 * the batch's length is ranked, a different one each time, so the cost follows the batch and not
 * the cache.
 */
final class LookaheadPolicy implements EvictionPolicy {
  // A row's cell is its slot plus one in 32 bits, its window bits, and its use count.
  private static final int WINDOW_SHIFT = 32;
  private static final int USES_SHIFT = 48;

  private static final int GROUP = 256;

  private final long rowCount;
  private final int slots;
  private final Scope scope = new Scope();
  private final long cells;
  private final long owners;
  private final SwapCandidates misses = scope.own(new SwapCandidates());
  private final SwapCandidates residents = scope.own(new SwapCandidates());
  private final RowList owned = new RowList(true);
  // The best urgency among each half of the window's bits.
  private final int[] lowUrgency = new int[256];
  private final int[] highUrgency = new int[256];
  private RowList foreseen = owned;
  private long ownMask;
  private int used;
  private int hand;

  // Written so that the loads in warm() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  LookaheadPolicy(long rows, int slots) {
    this.rowCount = rows;
    this.slots = slots;
    cells = scope.orClose(() -> scope.own(new HostBuffer(Long.BYTES * rows))).address();
    owners = scope.orClose(() -> scope.own(new HostBuffer((long) Long.BYTES * slots))).address();
  }

  @Override
  public void expect(RowFrequencies frequencies) {
    for (long row = 0; row < rowCount; row++) {
      Memory.putLong(cells, row, (long) frequencies.of(row) << USES_SHIFT);
    }
  }

  @Override
  public void foresee(
      LookaheadWindow window, BatchRows batch, List<BatchRows> upcoming, int group) {
    if (slots == rowCount) {
      return; // Nothing is ever evicted.
    }
    if (window.staleMask() != 0 || window.halvesCounts()) {
      age(window.staleMask(), window.halvesCounts() ? 1 : 0);
    }
    for (int position = 0; position < upcoming.size(); position++) {
      mark(upcoming.get(position).of(group), window.arrival(position), true);
    }
    foreseen = batch.of(group);
    ownMask = window.ownMask();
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

  private void mark(RowList rows, long mask, boolean coming) {
    long bit = mask << WINDOW_SHIFT;
    long value = coming ? bit : 0;
    for (int first = 0; mask != 0 && first < rows.count(); first += GROUP) {
      int end = warm(rows, first);
      for (int i = first; i < end; i++) {
        long row = rows.row(i);
        Memory.putLong(cells, row, (Memory.getLong(cells, row) & ~bit) | value);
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
    // Behind a GPU cache, only some of the batch's rows are looked up.
    mark(foreseen, rows == foreseen ? 0 : ownMask, false);
    lookUp(rows, rows == foreseen ? ownMask << WINDOW_SHIFT : 0, found);
    ownMask = 0;
    int missCount = misses.count();
    Memory.fill(kept, (long) Integer.BYTES * rows.count(), (byte) NONE);
    rankResidents(missCount <= slots - used ? 0 : (int) Math.min(used, 2L * rows.count()));
    SwapCandidates.keepOnlySwaps(misses, residents, slots - used);
    swap(rows, kept);
    return missCount;
  }

  private void lookUp(RowList rows, long ownBit, long found) {
    misses.reset(rows.count());
    for (int first = 0; first < rows.count(); first += GROUP) {
      int end = warm(rows, first);
      for (int i = first; i < end; i++) {
        long row = rows.row(i);
        long cell = (Memory.getLong(cells, row) & ~ownBit) + (1L << USES_SHIFT);
        Memory.putLong(cells, row, cell);
        int slot = (int) cell - 1;
        Memory.putInt(found, i, slot);
        misses.add(i, rank(cell), slot >>> 31);
      }
    }
  }

  private void rankResidents(int stretch) {
    residents.reset(stretch);
    while (residents.count() < stretch) {
      int length = Math.min(GROUP, Math.min(stretch - residents.count(), used - hand));
      warm(owned.view(owners + (long) Long.BYTES * hand, true, length), 0);
      for (int i = 0; i < length; i++) {
        residents.add(hand + i, rank(Memory.getLong(cells, owned.row(i))), 1);
      }
      hand = hand + length == used ? 0 : hand + length;
    }
  }

  private int rank(long cell) {
    int bits = (int) (cell >>> WINDOW_SHIFT);
    int urgency = Math.max(lowUrgency[bits & 0xFF], highUrgency[bits >> 8 & 0xFF]);
    // The count as a float with 4 bits of fraction, which is exact below 32.
    int uses = (int) (cell >>> USES_SHIFT);
    int shift = 27 - Integer.numberOfLeadingZeros(uses | 16);
    return Math.max(urgency, 1 + 16 * shift + (uses >> shift));
  }

  private void swap(RowList rows, long kept) {
    for (int i = 0; i < residents.count(); i++) {
      setSlot(Memory.getLong(owners, residents.place(i)), NONE);
    }
    for (int i = 0; i < misses.count(); i++) {
      int slot = i < residents.count() ? residents.place(i) : used++;
      long row = rows.row(misses.place(i));
      Memory.putLong(owners, slot, row);
      Memory.putInt(kept, misses.place(i), slot);
      setSlot(row, slot);
    }
  }

  // A store with no load, so that it does not wait for the cell.
  private void setSlot(long row, int slot) {
    Memory.putInt(cells, 2 * row, slot + 1);
  }

  @Override
  public void close() {
    scope.close();
  }
}
