package io.graphfeed.loader.internal.ids;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * Gives nodes' and edges' original ids. A type's are read when one is first asked for, and the
 * dataset's loaders share them.
 */
public final class OriginalIds implements AutoCloseable {

  private final GraphDataset dataset;
  private final List<Manifest.NodeType> types;
  private final long[] ends;
  private final Map<Integer, LongFunction<?>> ofNodes = new HashMap<>();
  private final Map<String, MappedArray> ofEdges = new HashMap<>();
  private final Scope scope = new Scope();
  private boolean closed;

  private OriginalIds(GraphDataset dataset) {
    this.dataset = dataset;
    this.types = dataset.manifest().nodeTypes();
    this.ends = types.stream().mapToLong(Manifest.NodeType::count).toArray();
    Arrays.parallelPrefix(ends, Long::sum);
  }

  public static OriginalIds of(GraphDataset dataset, SharedResources.Lease shared) {
    return shared.get(OriginalIds.class, OriginalIds.class, () -> new OriginalIds(dataset));
  }

  /** The spellings of {@link #ofNodes}. */
  public List<String> get(long[] nodes, long offset) {
    return ofNodes(nodes, offset).texts();
  }

  /** The ids of the nodes whose global numbers are {@code offset} more than these. */
  public synchronized IdValues ofNodes(long[] nodes, long offset) {
    checkOpen();
    return new IdValues(Arrays.stream(nodes).mapToObj(node -> ofNode(node + offset)).toList());
  }

  private Object ofNode(long node) {
    int type = 0;
    while (node >= ends[type]) {
      type++;
    }
    return column(type).apply(node - (type == 0 ? 0 : ends[type - 1]));
  }

  /** The ids of one type by row. Threads may use it at once, while their lease is open. */
  public synchronized LongFunction<String> ofType(int type) {
    LongFunction<?> column = column(type);
    long count = types.get(type).count();
    return row -> column.apply(Objects.checkIndex(row, count)).toString();
  }

  private LongFunction<?> column(int type) {
    return ofNodes.computeIfAbsent(
        type,
        absent -> {
          Scope files = scope.own(new Scope());
          return files.orClose(() -> NodeIds.read(dataset, types.get(type), files));
        });
  }

  /** The ids of the edges with these rows in one type's features. */
  public synchronized IdValues ofEdges(long[] edges, String edgeType) {
    checkOpen();
    // Even a request for no edges says that the type has no ids.
    mapped(edgeType);
    return ofEdges(edges, place -> edgeType);
  }

  /** The same, with the type of the edge at each place. */
  public synchronized IdValues ofEdges(long[] edges, IntFunction<String> edgeTypes) {
    checkOpen();
    ofEdges.values().forEach(MappedArray::checkUnchanged);
    return new IdValues(
        IntStream.range(0, edges.length)
            .mapToObj(i -> ofEdge(edges[i], edgeTypes.apply(i)))
            .toList());
  }

  private Object ofEdge(long edge, String type) {
    MappedArray ids = mapped(type);
    long count = ids.stored().rows();
    require(edge >= 0 && edge < count, "'%s' has %d edges, so no edge %d", type, count, edge);
    return EdgeIds.areIntegers(ids.stored()) ? (Object) ids.getLong(edge) : EdgeIds.text(ids, edge);
  }

  private MappedArray mapped(String edgeType) {
    return ofEdges.computeIfAbsent(edgeType, type -> scope.own(stored(type).map(true, true)));
  }

  private StoredArray stored(String edgeType) {
    return EdgeIds.stored(dataset, edgeType)
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "the edges of '%s' have no original ids; name their table's id column when preprocessing"
                        .formatted(edgeType)));
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the dataset and its loaders are closed");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    scope.close();
  }
}
