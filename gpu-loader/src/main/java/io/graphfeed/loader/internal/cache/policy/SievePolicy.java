package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.Memory;

/**
 * Evicts by SIEVE (Zhang and others, NSDI 2024). As in CLOCK, a hand spares visited rows, but new
 * rows join at the queue's end instead of behind the hand.
 */
final class SievePolicy extends ClassicPolicy {
  private final SlotQueue queue;
  private final long visited;
  private int hand = NONE;

  SievePolicy(long rows, int slots) {
    super(rows, slots);
    queue = new SlotQueue(allocate(SlotQueue.BYTES_PER_SLOT * slots));
    visited = allocate(slots);
  }

  @Override
  void hit(int slot) {
    Memory.putByte(visited, slot, 1);
  }

  @Override
  int evict() {
    while (true) {
      int slot = hand == NONE ? queue.oldest() : hand;
      hand = queue.newer(slot);
      if (Memory.getByte(visited, slot) == 0) {
        return vacate(queue.remove(slot), 0);
      }
      Memory.putByte(visited, slot, 0);
    }
  }

  @Override
  void insert(int slot, int mark) {
    queue.add(slot);
  }
}
