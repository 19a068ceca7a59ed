package io.graphfeed.loader.internal.graph;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.ParallelRanges;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.memory.Memory;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A CSC for temporal sampling, where the stored one will not do. An edge's time here is the later
 * of its own and its source's, and held-out edges may be merged in. Each column is in order of type
 * and of that time, so a seed's past is a prefix that a binary search finds.
 */
public final class TimeOrderedTopology implements Topology {
  private enum Column {
    SOURCES,
    TYPES,
    IDS,
    WEIGHTS
  }

  private record Key(@Nullable Long historyEnd, @Nullable Column column) {}

  /** Whether no edge of the stored CSC is earlier than its source. */
  private record SourcesComeFirst(boolean holds) implements AutoCloseable {
    @Override
    public void close() {}
  }

  private interface EdgeValue {
    long of(EdgeReader edges, long edge);
  }

  private final GraphDataset dataset;
  private final GraphTypes types;
  private final SharedResources.Lease shared;
  private final @Nullable Long historyEnd;
  private final TimeOrder order;

  /**
   * The topology for a temporal loader.
   *
   * @param historyEnd the time from which held-out edges stay hidden, or null if all of them do
   */
  public static Topology of(
      GraphDataset dataset,
      GraphTypes types,
      @Nullable Long historyEnd,
      SharedResources.Lease shared) {
    if (dataset.isInMemory()) {
      // It was sorted in this order, and holds no edges out.
      return new Topology.Stored(dataset);
    }
    boolean storedWillDo =
        historyEnd == null
            && dataset.hasOrderedColumns()
            && dataset.times().isPresent()
            && (!NodeTimes.existIn(dataset)
                || shared.get(
                        SourcesComeFirst.class, SourcesComeFirst.class, () -> scan(dataset, types))
                    .holds);
    return storedWillDo
        ? new Topology.Stored(dataset)
        : new TimeOrderedTopology(dataset, types, historyEnd, shared);
  }

  private static SourcesComeFirst scan(GraphDataset dataset, GraphTypes types) {
    AtomicBoolean holds = new AtomicBoolean(true);
    try (EdgeReader edges = EdgeReader.open(dataset, types)) {
      ParallelRanges.run(
          dataset.edgeCount(),
          (from, to) -> {
            for (long position = from; position < to && holds.get(); position++) {
              long edge = edges.stored(position);
              if (edges.sourceTime(edge) > edges.ownTime(edge)) {
                holds.set(false);
              }
            }
          });
    }
    return new SourcesComeFirst(holds.get());
  }

  private TimeOrderedTopology(
      GraphDataset dataset,
      GraphTypes types,
      @Nullable Long historyEnd,
      SharedResources.Lease shared) {
    this.dataset = dataset;
    this.types = types;
    this.shared = shared;
    this.historyEnd = historyEnd;
    order =
        shared.get(
            new Key(historyEnd, null),
            TimeOrder.class,
            () -> TimeOrder.sort(dataset, types, historyEnd));
  }

  @Override
  public StoredArray indptr() {
    return order.indptr();
  }

  @Override
  public StoredArray times() {
    return order.times();
  }

  @Override
  public StoredArray sources() {
    return gather(Column.SOURCES, dataset.indices().dtype(), EdgeReader::source);
  }

  @Override
  public @Nullable StoredArray types() {
    return dataset
        .edgeTypeIndices()
        .map(stored -> gather(Column.TYPES, stored.dtype(), (edges, edge) -> EdgeReader.type(edge)))
        .orElse(null);
  }

  @Override
  public StoredArray ids() {
    return gather(Column.IDS, types.edgeIdType(), EdgeReader::id);
  }

  @Override
  public StoredArray weights() {
    return gather(
        Column.WEIGHTS,
        DType.FLOAT32,
        (edges, edge) -> Float.floatToRawIntBits(edges.weight(edge)));
  }

  private StoredArray gather(Column column, DType dtype, EdgeValue value) {
    return DerivedArray.shared(
        shared,
        new Key(historyEnd, column),
        dtype,
        order.references().shape(),
        target -> {
          try (EdgeReader edges = EdgeReader.open(dataset, types);
              MappedArray references = order.references().map()) {
            ParallelRanges.run(
                references.length(),
                (from, to) -> {
                  for (long at = from; at < to; at++) {
                    long found = value.of(edges, references.getLong(at));
                    Memory.putElement(target, at, dtype.bytes(), found);
                  }
                });
          }
        });
  }
}
