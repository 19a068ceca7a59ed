package io.graphfeed.preprocess.internal.edges;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A place in the order of all edges. The destination counts among the nodes of all types.
 *
 * @param piece 0, unless the edge is in one of the {@link Crowds}
 */
public record EdgeKey(long destination, int type, long time, long source, int piece)
    implements Serializable {
  static final Comparator<EdgeKey> ORDER =
      Comparator.comparingLong(EdgeKey::destination)
          .thenComparingInt(EdgeKey::type)
          .thenComparingLong(EdgeKey::time)
          .thenComparingLong(EdgeKey::source)
          .thenComparingInt(EdgeKey::piece);

  EdgeKey(long destination, int type, long time, long source) {
    this(destination, type, time, source, 0);
  }

  static EdgeKey of(EdgeBlock edges, int edge, EdgeSchema schema) {
    return new EdgeKey(
        schema.destinationOffset(edges.type()) + edges.destinations().get(edge),
        edges.type(),
        edges.time(edge),
        edges.sources().get(edge));
  }

  static List<EdgeKey> of(EdgeBlock edges, EdgeSchema schema) {
    return IntStream.range(0, edges.size()).mapToObj(edge -> of(edges, edge, schema)).toList();
  }

  EdgeKey withoutTime() {
    return new EdgeKey(destination, type, 0, source, piece);
  }

  EdgeKey inPiece(int number) {
    return new EdgeKey(destination, type, time, source, number);
  }
}
