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
 * Keeps the rows that the coming batches need soonest (Belady's rule) and, after those, the rows
 * used most. {@code cache.cu} repeats it for the GPU.
 *
 * <p>Each row has a one-byte priority. For a batch, the best misses replace the worst residents
 * while that is a gain, which two histograms settle without sorting. Only twice as many residents
 * as the batch has rows are considered, different ones each time, so the cost follows the batch's
 * size and not the cache's.
 */
final class LookaheadPolicy implements EvictionPolicy {
  // From the low end, a row's entry has its slot plus one, the window's bits, and its use count.
  private static final int WINDOW_SHIFT = 32;
  private static final int USES_SHIFT = 48;

  private static final int PREFETCH_ROWS = 256;

  private final long rowCount;
  private final int slots;
  private final Scope scope = new Scope();
  private final long directory;
  private final long rowInSlot;
  private final SwapCandidates misses = scope.own(new SwapCandidates());
  private final SwapCandidates residents = scope.own(new SwapCandidates());
  private final RowList residentRows = new RowList(true);
  // By the low or high byte of a row's window bits: the highest urgency among those that are set.
  private final int[] lowUrgency = new int[256];
  private final int[] highUrgency = new int[256];
  private RowList batchRows = residentRows;
  private long ownMask;
  private int used;
  private int hand;

  // Written so that the loads in prefetch() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  LookaheadPolicy(long rows, int slots) {
    this.rowCount = rows;
    this.slots = slots;
    directory = scope.orClose(() -> scope.own(new HostBuffer(Long.BYTES * rows))).address();
    rowInSlot = scope.orClose(() -> scope.own(new HostBuffer((long) Long.BYTES * slots))).address();
  }

  @Override
  public void expect(RowFrequencies frequencies) {
    for (long row = 0; row < rowCount; row++) {
      Memory.putLong(directory, row, (long) frequencies.of(row) << USES_SHIFT);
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
      mark(upcoming.get(position).of(group), window.newMask(position), true);
    }
    batchRows = batch.of(group);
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
      long entry = Memory.getLong(directory, row);
      Memory.putLong(
          directory, row, (entry & kept) | (entry >>> USES_SHIFT >>> halvings << USES_SHIFT));
    }
  }

  private void mark(RowList rows, long mask, boolean coming) {
    long bit = mask << WINDOW_SHIFT;
    long value = coming ? bit : 0;
    for (int first = 0; mask != 0 && first < rows.count(); first += PREFETCH_ROWS) {
      int end = prefetch(rows, first);
      for (int i = first; i < end; i++) {
        long row = rows.row(i);
        Memory.putLong(directory, row, (Memory.getLong(directory, row) & ~bit) | value);
      }
    }
  }

  // Loads wait behind stores that might alias them, so this loop with no stores loads the entries
  // into the processor's cache first. It returns the end of the rows that it covered.
  private int prefetch(RowList rows, int first) {
    int end = Math.min(rows.count(), first + PREFETCH_ROWS);
    long sum = 0;
    for (int i = first; i < end; i++) {
      sum += Memory.getLong(directory, rows.row(i));
    }
    sink = sum;
    return end;
  }

  @Override
  public int access(RowList rows, long found, long kept) {
    // Behind a GPU cache, only some of the batch's rows are looked up.
    mark(batchRows, rows == batchRows ? 0 : ownMask, false);
    lookUp(rows, rows == batchRows ? ownMask << WINDOW_SHIFT : 0, found);
    ownMask = 0;
    int missCount = misses.count();
    Memory.fill(kept, (long) Integer.BYTES * rows.count(), (byte) NONE);
    listResidents(missCount <= slots - used ? 0 : (int) Math.min(used, 2L * rows.count()));
    SwapCandidates.keepOnlySwaps(misses, residents, slots - used);
    swap(rows, kept);
    return missCount;
  }

  private void lookUp(RowList rows, long ownBit, long found) {
    misses.reset(rows.count());
    for (int first = 0; first < rows.count(); first += PREFETCH_ROWS) {
      int end = prefetch(rows, first);
      for (int i = first; i < end; i++) {
        long row = rows.row(i);
        long entry = (Memory.getLong(directory, row) & ~ownBit) + (1L << USES_SHIFT);
        Memory.putLong(directory, row, entry);
        int slot = (int) entry - 1;
        Memory.putInt(found, i, slot);
        misses.add(i, priority(entry), slot >>> 31); // 1 for a miss, whose slot is negative
      }
    }
  }

  private void listResidents(int wanted) {
    residents.reset(wanted);
    while (residents.count() < wanted) {
      int length = Math.min(PREFETCH_ROWS, Math.min(wanted - residents.count(), used - hand));
      prefetch(residentRows.view(rowInSlot + (long) Long.BYTES * hand, true, length), 0);
      for (int i = 0; i < length; i++) {
        residents.add(hand + i, priority(Memory.getLong(directory, residentRows.row(i))), 1);
      }
      hand = hand + length == used ? 0 : hand + length;
    }
  }

  private int priority(long entry) {
    int bits = (int) (entry >>> WINDOW_SHIFT);
    int urgency = Math.max(lowUrgency[bits & 0xFF], highUrgency[bits >> 8 & 0xFF]);
    return Math.max(urgency, 1 + logScale((int) (entry >>> USES_SHIFT)));
  }

  /** Shrinks a count to a byte, as a float with 4 bits of fraction. It is exact below 32. */
  private static int logScale(int count) {
    int exponent = 27 - Integer.numberOfLeadingZeros(count | 16);
    return 16 * exponent + (count >> exponent);
  }

  private void swap(RowList rows, long kept) {
    for (int i = 0; i < residents.count(); i++) {
      setSlot(Memory.getLong(rowInSlot, residents.index(i)), NONE);
    }
    for (int i = 0; i < misses.count(); i++) {
      int slot = i < residents.count() ? residents.index(i) : used++;
      long row = rows.row(misses.index(i));
      Memory.putLong(rowInSlot, slot, row);
      Memory.putInt(kept, misses.index(i), slot);
      setSlot(row, slot);
    }
  }

  // Writes only the entry's low half, so that it need not wait to read the rest.
  private void setSlot(long row, int slot) {
    Memory.putInt(directory, 2 * row, slot + 1);
  }

  @Override
  public void close() {
    scope.close();
  }
}
