package io.graphfeed.loader.internal.cache.policy;

import static io.graphfeed.loader.internal.cache.policy.RowEntries.USES_SHIFT;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;
import java.util.function.LongToIntFunction;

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
  private final int slots;
  private final Scope scope = new Scope();
  private final RowEntries entries;
  private final long rowInSlot;
  private final SwapCandidates misses = scope.own(new SwapCandidates());
  private final SwapCandidates residents = scope.own(new SwapCandidates());
  private final RowList residentRows = new RowList(true);
  private final ReadAhead readAhead;
  private final RowCopyList admittedAhead = scope.own(new RowCopyList());
  private Foresight sight = new Foresight();
  private int foundAhead;
  private int lastCut;
  private int used;
  private int hand;

  LookaheadPolicy(long rows, int slots, ReadAhead.Limits limits) {
    this.slots = slots;
    entries = scope.orClose(() -> scope.own(new RowEntries(rows)));
    rowInSlot = scope.orClose(() -> scope.own(new HostBuffer((long) Long.BYTES * slots))).address();
    readAhead = scope.own(new ReadAhead(entries, limits));
  }

  @Override
  public void expect(LongToIntFunction frequencies) {
    for (long row = 0; row < entries.count; row++) {
      entries.setState(row, (long) frequencies.applyAsInt(row) << USES_SHIFT);
    }
  }

  @Override
  public void foresee(Foresight seen, RowList marks) {
    sight = seen;
    if (sight.staleMask != 0 || sight.halvesCounts) {
      age(sight.staleMask, sight.halvesCounts ? 1 : 0);
    }
    for (int i = 0; i < marks.count(); ) {
      for (int end = entries.prefetch(marks, i); i < end; i++) {
        long row = marks.row(i);
        if (marks.place(i) == LEAVING) {
          entries.setWantedBy(row, entries.wantedBy(row) & ~sight.ownMask);
          entries.setState(row, entries.state(row) | RowEntries.ON_GPU);
        } else {
          entries.setWantedBy(row, entries.wantedBy(row) | 1L << marks.place(i));
        }
      }
    }
  }

  private void age(long staleMask, int halvings) {
    for (long row = 0; row < entries.count; row++) {
      long state = entries.state(row);
      long uses = state >>> USES_SHIFT >>> halvings << USES_SHIFT;
      entries.setState(row, (state & ((1L << USES_SHIFT) - 1)) | uses);
      entries.setWantedBy(row, entries.wantedBy(row) & ~staleMask);
    }
  }

  @Override
  public int access(RowList rows, long found, long kept) {
    lookUp(rows, found);
    int missCount = misses.count();
    readAhead.extend(rows, misses, sight, lastCut);
    Memory.fill(kept, (long) Integer.BYTES * rows.count(), (byte) NONE);
    long considered = 2L * (rows.count() + readAhead.rows.count());
    listResidents(misses.count() <= slots - used ? 0 : (int) Math.min(used, considered));
    lastCut = SwapCandidates.keepOnlySwaps(misses, residents, slots - used);
    swap(rows, kept);
    return missCount;
  }

  @Override
  public RowList rowsAhead() {
    return admittedAhead;
  }

  @Override
  public int foundAhead() {
    return foundAhead;
  }

  private void lookUp(RowList rows, long found) {
    misses.reset(rows.count() + readAhead.limits.mostRows());
    long others = ~sight.ownMask;
    foundAhead = 0;
    for (int i = 0; i < rows.count(); ) {
      for (int end = entries.prefetch(rows, i); i < end; i++) {
        long row = rows.row(i);
        long before = entries.state(row);
        long state = (before & ~(RowEntries.ON_GPU | RowEntries.READ_AHEAD)) + (1L << USES_SHIFT);
        entries.setState(row, state);
        entries.setWantedBy(row, entries.wantedBy(row) & others);
        int slot = (int) state - 1;
        Memory.putInt(found, i, slot);
        foundAhead += Long.bitCount(before & RowEntries.READ_AHEAD) & (~slot >>> 31);
        misses.add(i, priority(row), slot >>> 31); // 1 for a miss, whose slot is negative
      }
    }
  }

  private void listResidents(int wanted) {
    residents.reset(wanted);
    while (residents.count() < wanted) {
      int length =
          Math.min(RowEntries.PREFETCH_ROWS, Math.min(wanted - residents.count(), used - hand));
      entries.prefetch(residentRows.view(rowInSlot + (long) Long.BYTES * hand, true, length), 0);
      for (int i = 0; i < length; i++) {
        residents.add(hand + i, priority(residentRows.row(i)), 1);
      }
      hand = hand + length == used ? 0 : hand + length;
    }
  }

  private int priority(long row) {
    int byUses = 1 + logScale((int) (entries.state(row) >>> USES_SHIFT));
    return Math.max(sight.urgency(entries.wantedBy(row)), byUses);
  }

  /** Shrinks a count to a byte, as a float with 4 bits of fraction. It is exact below 32. */
  private static int logScale(int count) {
    int exponent = 27 - Integer.numberOfLeadingZeros(count | 16);
    return 16 * exponent + (count >> exponent);
  }

  private void swap(RowList rows, long kept) {
    for (int i = 0; i < residents.count(); i++) {
      entries.setSlot(Memory.getLong(rowInSlot, residents.index(i)), NONE);
    }
    admittedAhead.reset(readAhead.rows.count());
    for (int i = 0; i < misses.count(); i++) {
      int slot = i < residents.count() ? residents.index(i) : used++;
      int index = misses.index(i);
      long row;
      if (index < rows.count()) {
        row = rows.row(index);
        Memory.putInt(kept, index, slot);
      } else {
        row = readAhead.rows.row(index - rows.count());
        admittedAhead.add(row, slot);
        entries.setState(row, entries.state(row) | RowEntries.READ_AHEAD);
      }
      Memory.putLong(rowInSlot, slot, row);
      entries.setSlot(row, slot);
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
