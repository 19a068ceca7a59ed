package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.RowList;

/**
 * The base of the textbook policies, which are defined one request at a time. They see a batch as
 * its hits in order and then its misses, as in GraphBolt, so that a miss never evicts a row that
 * the batch has yet to find.
 */
abstract class ClassicPolicy implements EvictionPolicy {
  final int slots;

  private final Scope scope = new Scope();
  // An int32 per row: its slot plus one, or else zero or a subclass's negative mark.
  private final long directory;
  private final long rowInSlot;
  private int used;

  ClassicPolicy(long rows, int slots) {
    this.slots = slots;
    directory = allocate(Integer.BYTES * rows);
    rowInSlot = allocate((long) Long.BYTES * slots);
  }

  abstract void hit(int slot);

  /** Called when every slot is used. Returns one that it has passed to {@link #vacate}. */
  abstract int evict();

  /** {@code mark} is what the row was last vacated with, or zero. */
  abstract void insert(int slot, int mark);

  /** Removes the row in a slot from the directory, and leaves a mark that is zero or negative. */
  final int vacate(int slot, int mark) {
    Memory.putInt(directory, Memory.getLong(rowInSlot, slot), mark);
    return slot;
  }

  /** Zeroed memory that lives as long as the policy. */
  final long allocate(long bytes) {
    return scope.orClose(() -> scope.own(new HostBuffer(bytes))).address();
  }

  @Override
  public final int access(RowList rows, long found, long kept) {
    int count = rows.count();
    for (int i = 0; i < count; i++) {
      Memory.putInt(found, i, slotOf(rows.row(i)));
    }
    int misses = 0;
    for (int i = 0; i < count; i++) {
      int slot = Memory.getInt(found, i);
      if (slot == NONE) {
        misses++;
      } else {
        hit(slot);
      }
    }
    for (int i = 0; i < count; i++) {
      if (Memory.getInt(found, i) == NONE) {
        admit(rows.row(i));
      }
    }
    // Only now, since a later miss may have evicted an earlier one.
    for (int i = 0; i < count; i++) {
      Memory.putInt(kept, i, Memory.getInt(found, i) == NONE ? slotOf(rows.row(i)) : NONE);
    }
    return misses;
  }

  private int slotOf(long row) {
    return Math.max(0, Memory.getInt(directory, row)) - 1;
  }

  private void admit(long row) {
    int slot = used < slots ? used++ : evict();
    insert(slot, Memory.getInt(directory, row));
    Memory.putInt(directory, row, slot + 1);
    Memory.putLong(rowInSlot, slot, row);
  }

  @Override
  public final void close() {
    scope.close();
  }
}
