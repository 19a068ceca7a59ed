package io.graphfeed.loader.internal.cpu;

import io.graphfeed.loader.internal.Ticket;

/** A sampler's rule for choosing among a node's in-edges. Each worker has its own. */
interface EdgeDraws extends AutoCloseable {
  int ONLY_EDGE_TYPE = 0;

  /**
   * {@code ranges} holds the begin and end, as int64, of each of the {@code frontier} columns, so
   * that a rule can read ahead.
   */
  void startHop(Ticket ticket, int hop, long ranges, int frontier);

  /**
   * Writes {@code take} positions from {@code [begin, begin + degree)} as int64. It is called, in
   * order, for each entry that has a choice: {@code 0 < take < degree}.
   */
  void choose(int entry, long begin, long degree, int take, long out);

  @Override
  default void close() {}
}
