package io.graphfeed.loader.internal.cache.unified;

import java.util.List;

/**
 * Gives rows their slots on the GPUs of a unified cache, as a {@link ReplicationPlan} says. Slots
 * are filled in the order in which rows are assigned.
 */
public final class GpuSlotAssigner {
  /** As in {@code location.cuh}: the low bits of a location hold its GPU's index plus one. */
  static final int HOLDER_BITS = 8;

  private final ReplicationPlan plan;
  private final long[] slots;
  private final long[] used;
  private final long[] stripedRows;
  private final boolean[] holds;
  private long row;
  private int lastHolder;

  /** {@code slots} has an entry for each GPU, which may be 0. */
  public GpuSlotAssigner(ReplicationPlan plan, List<Long> slots) {
    this.plan = plan;
    this.slots = slots.stream().mapToLong(Long::longValue).toArray();
    used = new long[slots.size()];
    stripedRows = new long[used.length];
    holds = new boolean[used.length];
  }

  /** Assigns a row with this rank by frequency. Returns whether any GPU holds it. */
  public boolean assign(long row, long rank) {
    this.row = row;
    lastHolder = -1;
    int stripedOn = rank >= plan.replicated() && rank < plan.cached() ? emptiest() : -1;
    for (int gpu = 0; gpu < slots.length; gpu++) {
      holds[gpu] = gpu == stripedOn || rank < Math.min(plan.replicated(), slots[gpu]);
      if (holds[gpu]) {
        used[gpu]++;
        lastHolder = gpu;
      }
    }
    return lastHolder >= 0;
  }

  // GPUs take rows in proportion to their room, so that all get equally frequent ones.
  private int emptiest() {
    int chosen = -1;
    double least = 1;
    for (int gpu = 0; gpu < slots.length; gpu++) {
      long room = slots[gpu] - plan.replicated();
      if (room > 0 && (double) stripedRows[gpu] / room < least) {
        chosen = gpu;
        least = (double) stripedRows[gpu] / room;
      }
    }
    stripedRows[chosen]++;
    return chosen;
  }

  /** Whether the GPU holds the row that was last assigned. */
  public boolean holds(int gpu) {
    return holds[gpu];
  }

  /** Where a GPU reads the last row; with no holder, that is its row on the host. */
  public long location(int gpu) {
    int holder = holds[gpu] ? gpu : lastHolder;
    return holder < 0 ? row << HOLDER_BITS : ((used[holder] - 1) << HOLDER_BITS) | (holder + 1);
  }

  /** The slots that a GPU has filled. */
  public long used(int gpu) {
    return used[gpu];
  }
}
