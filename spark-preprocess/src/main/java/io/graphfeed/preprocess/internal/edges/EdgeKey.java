package io.graphfeed.preprocess.internal.edges;

import io.graphfeed.preprocess.internal.sort.HeavyKeys;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The key by which edges are sorted. The destination counts among the nodes of all types.
 *
 * @param piece 0, unless the edge is in one of the {@link HeavyKeys}
 */
public record EdgeKey(long destination, int type, long time, long source, int piece)
    implements Serializable {
  public static final Comparator<EdgeKey> ORDER =
      Comparator.comparingLong(EdgeKey::destination)
          .thenComparingInt(EdgeKey::type)
          .thenComparingLong(EdgeKey::time)
          .thenComparingLong(EdgeKey::source)
          .thenComparingInt(EdgeKey::piece);

  public EdgeKey(long destination, int type, long time, long source) {
    this(destination, type, time, source, 0);
  }

  public static EdgeKey of(EdgeBlock edges, int edge, EdgeSchema schema) {
    return new EdgeKey(
        schema.destinationOffset(edges.type()) + edges.destinations().get(edge),
        edges.type(),
        edges.time(edge),
        edges.sources().get(edge));
  }

  public static List<EdgeKey> of(EdgeBlock edges, EdgeSchema schema) {
    return IntStream.range(0, edges.size()).mapToObj(edge -> of(edges, edge, schema)).toList();
  }

  public EdgeKey withoutTime() {
    return new EdgeKey(destination, type, 0, source, piece);
  }

  public EdgeKey inPiece(int number) {
    return new EdgeKey(destination, type, time, source, number);
  }
}
