package io.graphfeed.loader.internal.cpu.sample;

/** A map that numbers a batch's nodes in order of first occurrence. */
interface NodeTable extends AutoCloseable {
  /** One that holds the whole batch at once. */
  interface Searchable extends NodeTable {
    /** The position of an id, or a negative number if it has none. */
    int find(long id);
  }

  /** Up to here a worker spends 4 bytes per node of the graph, so 64 MiB at most, on speed. */
  long MAX_DIRECT_NODES = 1 << 24;

  /** {@code wideIds} says whether the batch's node list is int64 rather than int32. */
  static Searchable forGraph(long nodes, boolean wideIds) {
    return wideIds || nodes > MAX_DIRECT_NODES
        ? new HashedNodeTable(wideIds)
        : new DirectNodeTable(nodes);
  }

  void clear();

  int size();

  /**
   * Writes the int32 position of each int64 id, and appends new ids to {@code nodes}, which needs
   * room for one more than it ends up with.
   */
  void number(long ids, int count, long nodes, long positions);

  @Override
  void close();
}
