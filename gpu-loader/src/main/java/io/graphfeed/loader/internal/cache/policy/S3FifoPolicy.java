package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.Memory;

/**
 * Evicts by S3-FIFO (Yang and others, SOSP 2023). New rows join a small queue, a tenth of the
 * cache. They move to the main queue if they are hit more than once there, or if they return soon
 * after their eviction, while they are still <em>ghosts</em>. As the paper suggests, a ghost is
 * only a mark in the directory: the sign bit, and the number of ghosts made before it.
 */
final class S3FifoPolicy extends ClassicPolicy {
  private static final int MAX_HITS = 3;

  private final SlotQueue small;
  private final SlotQueue main;
  private final int mainSlots;
  private final long hits;
  private int ghostsMade;

  S3FifoPolicy(long rows, int slots) {
    super(rows, slots);
    long links = allocate(SlotQueue.BYTES_PER_SLOT * slots);
    small = new SlotQueue(links);
    main = new SlotQueue(links);
    mainSlots = slots - slots / 10;
    hits = allocate(slots);
  }

  @Override
  void hit(int slot) {
    Memory.putByte(hits, slot, Math.min(MAX_HITS, Memory.getByte(hits, slot) + 1));
  }

  @Override
  int evict() {
    if (main.size() <= mainSlots) {
      while (small.size() > 0) {
        int slot = small.remove(small.oldest());
        if (Memory.getByte(hits, slot) <= 1) {
          return vacate(slot, ghostsMade++ | Integer.MIN_VALUE);
        }
        Memory.putByte(hits, slot, 0);
        main.add(slot);
      }
    }
    while (true) {
      int slot = main.remove(main.oldest());
      int left = Memory.getByte(hits, slot);
      if (left == 0) {
        return vacate(slot, 0);
      }
      Memory.putByte(hits, slot, left - 1);
      main.add(slot);
    }
  }

  @Override
  void insert(int slot, int mark) {
    boolean ghost = mark < 0 && ((ghostsMade - mark) & Integer.MAX_VALUE) <= mainSlots;
    Memory.putByte(hits, slot, 0);
    (ghost ? main : small).add(slot);
  }
}
