package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.Memory;

/**
 * CLOCK: a hand goes round the slots, and evicts the first row with no hit since it last passed.
 */
final class ClockPolicy extends ClassicPolicy {
  private final long referenced;
  private int hand;

  ClockPolicy(long rows, int slots) {
    super(rows, slots);
    referenced = allocate(slots);
  }

  @Override
  void hit(int slot) {
    Memory.putByte(referenced, slot, 1);
  }

  @Override
  int evict() {
    while (true) {
      int slot = hand;
      hand = slot + 1 == slots ? 0 : slot + 1;
      if (Memory.getByte(referenced, slot) == 0) {
        return vacate(slot, 0);
      }
      Memory.putByte(referenced, slot, 0);
    }
  }

  @Override
  void insert(int slot, int mark) {
    // The slot is just behind the hand, and its bit is clear.
  }
}
