package io.graphfeed.loader.internal.cache.unified;

import java.util.List;

/**
 * Gives rows their slots on the GPUs, by {@link ReplicationPlan}, and says where each GPU reads
 * them. Slots are filled in the order in which rows are dealt.
 */
public final class GpuSlotAssigner {
  /** A location is a slot or a row above this many bits, which hold a GPU's place plus one. */
  public static final int HOLDER_BITS = 8;

  private final ReplicationPlan bands;
  private final long[] slots;
  private final long[] used;
  private final long[] stripedRows;
  private final boolean[] holds;
  private long row;
  private int lender;

  /** {@code slots} has an entry for each GPU, which may be 0. */
  public GpuSlotAssigner(ReplicationPlan bands, List<Long> slots) {
    this.bands = bands;
    this.slots = slots.stream().mapToLong(Long::longValue).toArray();
    used = new long[slots.size()];
    stripedRows = new long[used.length];
    holds = new boolean[used.length];
  }

  /** Deals a row that has this many before it by frequency. Returns whether any GPU holds it. */
  public boolean deal(long row, long rank) {
    this.row = row;
    lender = -1;
    int striper = rank >= bands.replicated() && rank < bands.cached() ? emptiest() : -1;
    for (int gpu = 0; gpu < slots.length; gpu++) {
      holds[gpu] = gpu == striper || rank < Math.min(bands.replicated(), slots[gpu]);
      if (holds[gpu]) {
        used[gpu]++;
        lender = gpu;
      }
    }
    return lender >= 0;
  }

  // Turns in proportion to their room give the GPUs equally frequent rows.
  private int emptiest() {
    int chosen = -1;
    double least = 1;
    for (int gpu = 0; gpu < slots.length; gpu++) {
      long room = slots[gpu] - bands.replicated();
      if (room > 0 && (double) stripedRows[gpu] / room < least) {
        chosen = gpu;
        least = (double) stripedRows[gpu] / room;
      }
    }
    stripedRows[chosen]++;
    return chosen;
  }

  /** Of the row last dealt. */
  public boolean holds(int gpu) {
    return holds[gpu];
  }

  /** Where a GPU reads the row last dealt; with no holder, that is its row on the host. */
  public long location(int gpu) {
    int holder = holds[gpu] ? gpu : lender;
    return holder < 0 ? row << HOLDER_BITS : ((used[holder] - 1) << HOLDER_BITS) | (holder + 1);
  }

  /** The slots that a GPU has filled. */
  public long used(int gpu) {
    return used[gpu];
  }
}
