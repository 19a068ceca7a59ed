package io.graphfeed.preprocess.internal.edges;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** A place in the order of all edges. The destination counts among the nodes of all types. */
public record EdgeKey(long destination, int type, long time, long source) implements Serializable {
  static final Comparator<EdgeKey> ORDER =
      Comparator.comparingLong(EdgeKey::destination)
          .thenComparingInt(EdgeKey::type)
          .thenComparingLong(EdgeKey::time)
          .thenComparingLong(EdgeKey::source);

  static List<EdgeKey> of(EdgeBlock edges, EdgeSchema schema) {
    long offset = schema.destinationOffset(edges.type());
    return IntStream.range(0, edges.size())
        .mapToObj(
            i ->
                new EdgeKey(
                    offset + edges.destinations().get(i),
                    edges.type(),
                    edges.time(i),
                    edges.sources().get(i)))
        .toList();
  }

  EdgeKey withoutTime() {
    return new EdgeKey(destination, type, 0, source);
  }
}
