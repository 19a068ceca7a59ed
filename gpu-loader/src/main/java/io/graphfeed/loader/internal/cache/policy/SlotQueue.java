package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.Memory;

/** A doubly linked queue of slots. Queues can share their links, as a slot is in one at a time. */
final class SlotQueue {
  static final long BYTES_PER_SLOT = 2L * Integer.BYTES;

  private final long links;
  private int oldest = EvictionPolicy.NONE;
  private int newest = EvictionPolicy.NONE;
  private int size;

  SlotQueue(long links) {
    this.links = links;
  }

  int size() {
    return size;
  }

  int oldest() {
    return oldest;
  }

  /** The slot that was added next, or {@link EvictionPolicy#NONE}. */
  int newer(int slot) {
    return Memory.getInt(links, 2L * slot);
  }

  void add(int slot) {
    link(newest, slot);
    link(slot, EvictionPolicy.NONE);
    size++;
  }

  int remove(int slot) {
    link(Memory.getInt(links, 2L * slot + 1), newer(slot));
    size--;
    return slot;
  }

  private void link(int older, int newer) {
    if (older == EvictionPolicy.NONE) {
      oldest = newer;
    } else {
      Memory.putInt(links, 2L * older, newer);
    }
    if (newer == EvictionPolicy.NONE) {
      newest = older;
    } else {
      Memory.putInt(links, 2L * newer + 1, older);
    }
  }
}
