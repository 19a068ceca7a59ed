package io.graphfeed.dataset.internal.format;

/** The edges that DGL built a graph from: type after type, each in the order of its file. */
public interface InputEdges {
  /** Takes an edge's type, its row in that type's file, and the rows of its ends. */
  interface Sink {
    void accept(int type, long row, long source, long destination);
  }

  void forEach(Sink sink);
}
