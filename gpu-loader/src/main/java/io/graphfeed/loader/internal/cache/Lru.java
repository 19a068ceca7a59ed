package io.graphfeed.loader.internal.cache;

/** Evicts the least recently used row. */
final class Lru extends ClassicPolicy {
  private final SlotQueue queue;

  Lru(long rows, int slots) {
    super(rows, slots);
    queue = new SlotQueue(allocate(SlotQueue.BYTES_PER_SLOT * slots));
  }

  @Override
  void hit(int slot) {
    queue.add(queue.remove(slot));
  }

  @Override
  int evict() {
    return vacate(queue.remove(queue.oldest()), 0);
  }

  @Override
  void insert(int slot, int mark) {
    queue.add(slot);
  }
}
