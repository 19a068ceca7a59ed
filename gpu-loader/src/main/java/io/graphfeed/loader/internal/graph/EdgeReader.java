package io.graphfeed.loader.internal.graph;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a dataset's edges, those of its CSC and the held-out ones alike. An edge is named by a
 * <i>reference</i>: its type in the high bits, and below that its position in the CSC or, past the
 * CSC's end, its row among the type's held-out edges.
 */
final class EdgeReader implements AutoCloseable {
  private static final int PLACE_BITS = 46;
  private static final long PLACE_MASK = (1L << PLACE_BITS) - 1;

  final MappedArray indptr;

  private final GraphTypes types;
  private final long storedCount;
  private final Scope scope;
  private final MappedArray sources;
  private final @Nullable MappedArray storedTypes;
  private final @Nullable MappedArray storedIds;
  private final @Nullable MappedArray storedTimes;
  private final @Nullable MappedArray storedWeights;

  // By type, and null for one that has none.
  private final List<@Nullable MappedArray> nodeTimes = new ArrayList<>();
  private final List<@Nullable MappedArray> heldOutEnds = new ArrayList<>();
  private final List<@Nullable MappedArray> timesById = new ArrayList<>();
  private final List<@Nullable MappedArray> weightsById = new ArrayList<>();

  static EdgeReader open(GraphDataset dataset, GraphTypes types) {
    return open(dataset, types, dataset.edgeIds());
  }

  /** {@code ids} has each position's row in its type's features and times. */
  static EdgeReader open(GraphDataset dataset, GraphTypes types, Optional<StoredArray> ids) {
    Scope scope = new Scope();
    return scope.orClose(() -> new EdgeReader(dataset, types, ids, scope));
  }

  private EdgeReader(
      GraphDataset dataset, GraphTypes types, Optional<StoredArray> ids, Scope scope) {
    this.types = types;
    this.scope = scope;
    storedCount = dataset.edgeCount();
    indptr = scope.own(dataset.indptr().map());
    sources = scope.own(dataset.indices().map());
    storedTypes = map(dataset.edgeTypeIndices());
    storedIds = map(ids);
    storedTimes = map(dataset.times());
    storedWeights = map(dataset.weights());
    types.nodeNames().forEach(name -> nodeTimes.add(map(dataset.nodeTimes(name))));
    for (int type = 0; type < types.edgeTypes(); type++) {
      String name = types.edgeNames().get(type);
      boolean heldOut = types.heldOutCount(type) > 0;
      heldOutEnds.add(map(dataset.heldOutEdges(name)));
      timesById.add(storedTimes == null || heldOut ? map(dataset.edgeTimes(name)) : null);
      weightsById.add(heldOut ? map(dataset.edgeWeights(name)) : null);
    }
  }

  private @Nullable MappedArray map(Optional<StoredArray> array) {
    return array.map(found -> scope.own(found.map())).orElse(null);
  }

  /** The reference of the edge at a position of the CSC. */
  long stored(long position) {
    return (storedTypes == null ? 0 : storedTypes.getLong(position) << PLACE_BITS) | position;
  }

  /** The reference of one of a type's held-out edges, which are in order of destination. */
  long heldOut(int type, long row) {
    return ((long) type << PLACE_BITS) | (storedCount + row);
  }

  boolean isHeldOut(long edge) {
    return heldOutRow(edge) >= 0;
  }

  private long heldOutRow(long edge) {
    return (edge & PLACE_MASK) - storedCount;
  }

  static int type(long edge) {
    return (int) (edge >>> PLACE_BITS);
  }

  /** As a global number. */
  long source(long edge) {
    return isHeldOut(edge)
        ? types.offset(types.source(type(edge))) + heldOutEnd(edge, 0)
        : sources.getLong(edge & PLACE_MASK);
  }

  /** As a global number. */
  long heldOutDestination(long edge) {
    return types.offset(types.destination(type(edge))) + heldOutEnd(edge, 1);
  }

  private long heldOutEnd(long edge, int end) {
    return requireNonNull(heldOutEnds.get(type(edge))).getLong(2 * heldOutRow(edge) + end);
  }

  long id(long edge) {
    if (isHeldOut(edge)) {
      return types.edgeCount(type(edge)) + heldOutRow(edge);
    }
    return storedIds == null ? edge & PLACE_MASK : storedIds.getLong(edge & PLACE_MASK);
  }

  float weight(long edge) {
    if (!isHeldOut(edge)) {
      return (float) requireNonNull(storedWeights).getDouble(edge & PLACE_MASK);
    }
    MappedArray weights = weightsById.get(type(edge));
    return weights == null ? 1 : (float) weights.getDouble(id(edge));
  }

  long ownTime(long edge) {
    if (storedTimes != null && !isHeldOut(edge)) {
      return storedTimes.getLong(edge & PLACE_MASK);
    }
    MappedArray times = timesById.get(type(edge));
    return times == null ? GraphTypes.NO_TIME : times.getLong(id(edge));
  }

  long sourceTime(long edge) {
    int sourceType = types.source(type(edge));
    MappedArray times = nodeTimes.get(sourceType);
    return times == null
        ? GraphTypes.NO_TIME
        : times.getLong(source(edge) - types.offset(sourceType));
  }

  @Override
  public void close() {
    scope.close();
  }
}
