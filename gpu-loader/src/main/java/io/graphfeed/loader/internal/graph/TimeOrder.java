package io.graphfeed.loader.internal.graph;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.ScratchArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.ParallelRanges;
import io.graphfeed.dataset.internal.format.InputEdges;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.memory.PairSort;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The order of a {@link TimeOrderedTopology}: its offsets, and each position's edge and time.
 *
 * @param references the edges, as {@link EdgeReader} takes them
 */
record TimeOrder(StoredArray indptr, StoredArray times, StoredArray references, Scope files)
    implements AutoCloseable {

  static TimeOrder sort(GraphDataset dataset, GraphTypes types, @Nullable Long historyEnd) {
    Scope files = new Scope();
    return files.orClose(() -> sort(dataset, types, historyEnd, files));
  }

  private static TimeOrder sort(
      GraphDataset dataset, GraphTypes types, @Nullable Long historyEnd, Scope files) {
    long count = dataset.edgeCount() + (historyEnd == null ? 0 : types.heldOutCount());
    DType offsetType = DType.indexFor(count);
    ScratchArray offsets = files.own(ScratchArray.create(offsetType, dataset.nodeCount() + 1));
    ScratchArray sortedTimes = files.own(ScratchArray.create(DType.INT64, count));
    ScratchArray sortedEdges = files.own(ScratchArray.create(DType.INT64, count));
    PairSort columns = new PairSort(sortedTimes.address(), sortedEdges.address());
    try (Scope scope = new Scope();
        EdgeReader edges = EdgeReader.open(dataset, types, rowsOfTimes(dataset, types, scope))) {
      ParallelRanges.run(
          dataset.nodeCount(),
          (from, to) -> {
            ColumnWriter writer = new ColumnWriter(edges, types, historyEnd, columns, from);
            for (long node = from; node < to; node++) {
              Memory.putIndex(
                  offsets.address(), node + 1, offsetType == DType.INT64, writer.write(node));
            }
          });
    }
    return new TimeOrder(offsets.finish(), sortedTimes.finish(), sortedEdges.finish(), files);
  }

  private static Optional<StoredArray> rowsOfTimes(
      GraphDataset dataset, GraphTypes types, Scope owner) {
    InputEdges input = dataset.extraTimes().inputEdges();
    return input == null
        ? dataset.edgeIds()
        : Optional.of(InputRows.of(dataset, types, input, owner));
  }

  /** Writes the columns of consecutive nodes. */
  private static final class ColumnWriter {
    private final EdgeReader edges;
    private final GraphTypes types;
    private final long historyEnd;
    private final PairSort out;

    // The types whose held-out edges are merged in, and for each the first that is not yet.
    private final int[] mergedTypes;
    private final long[] nextRows;
    private long position;

    ColumnWriter(
        EdgeReader edges, GraphTypes types, @Nullable Long historyEnd, PairSort out, long node) {
      this.edges = edges;
      this.types = types;
      this.historyEnd = historyEnd == null ? Long.MIN_VALUE : historyEnd;
      this.out = out;
      mergedTypes =
          IntStream.range(0, historyEnd == null ? 0 : types.edgeTypes())
              .filter(type -> types.heldOutCount(type) > 0)
              .toArray();
      nextRows = Arrays.stream(mergedTypes).mapToLong(type -> firstRowFrom(type, node)).toArray();
      position = edges.indptr.getLong(node) + Arrays.stream(nextRows).sum();
    }

    private long firstRowFrom(int type, long node) {
      long low = 0;
      for (long high = types.heldOutCount(type); low < high; ) {
        long middle = (low + high) >>> 1;
        if (edges.heldOutDestination(edges.heldOut(type, middle)) < node) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    /** Returns where the column ends. */
    long write(long node) {
      long start = position;
      long next = edges.indptr.getLong(node);
      long end = edges.indptr.getLong(node + 1);
      for (int i = 0; i < mergedTypes.length; i++) {
        int type = mergedTypes[i];
        while (next < end && EdgeReader.type(edges.stored(next)) <= type) {
          append(edges.stored(next++));
        }
        while (nextRows[i] < types.heldOutCount(type)
            && edges.heldOutDestination(edges.heldOut(type, nextRows[i])) == node) {
          append(edges.heldOut(type, nextRows[i]++));
        }
      }
      while (next < end) {
        append(edges.stored(next++));
      }
      sortEachType(start);
      return position;
    }

    // A held-out edge that must stay hidden gets the one time that is in no seed's past.
    private void append(long edge) {
      long time = Math.max(edges.ownTime(edge), edges.sourceTime(edge));
      boolean hidden = edges.isHeldOut(edge) && time >= historyEnd;
      Memory.putLong(out.keys(), position, hidden ? Long.MAX_VALUE : time);
      Memory.putLong(out.values(), position++, edge);
    }

    private void sortEachType(long start) {
      long first = start;
      for (long at = start + 1; at <= position; at++) {
        if (at == position || typeAt(at) != typeAt(first)) {
          out.sort(first, at);
          first = at;
        }
      }
    }

    private int typeAt(long at) {
      return EdgeReader.type(Memory.getLong(out.values(), at));
    }
  }

  @Override
  public void close() {
    files.close();
  }
}
