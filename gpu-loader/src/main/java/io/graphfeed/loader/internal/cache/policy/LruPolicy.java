package io.graphfeed.loader.internal.cache.policy;

/** Evicts the least recently used row. */
final class LruPolicy extends ClassicPolicy {
  private final SlotQueue queue;

  LruPolicy(long rows, int slots) {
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
