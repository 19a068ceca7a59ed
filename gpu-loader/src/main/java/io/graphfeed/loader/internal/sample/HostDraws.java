package io.graphfeed.loader.internal.sample;

/** A sampler's CPU code, which one thread calls for each segment of a hop in order. */
public interface HostDraws extends AutoCloseable {
  /** Starts a hop whose segments have been found, and returns the most edges that it will add. */
  long startHop(BatchKeys keys, int hop);

  /**
   * Chooses one segment's edges, and returns how many. It must leave out excluded edges.
   *
   * @param out gets each edge's index in the graph as int64, or its source if visits are counted
   * @param visitCounts gets an int32 per edge if visits are counted
   */
  int draw(int segment, long out, long visitCounts);

  @Override
  default void close() {}
}
