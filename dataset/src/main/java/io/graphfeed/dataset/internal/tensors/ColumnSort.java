package io.graphfeed.dataset.internal.tensors;

import io.graphfeed.dataset.internal.concurrent.ParallelRanges;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.MemoryRegion;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.memory.PairSort;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a graph's edges into a CSC, by a stable counting sort on all cores. Each thread has one of
 * these, and puts one of the {@link EdgeBuckets} after another in order.
 */
final class ColumnSort {
  /** The order of a node's in-edges of one type. Edges that tie keep the caller's order. */
  enum Order {
    /** By the edge's time, or its source's. It is PyG's order. */
    FOR_SAMPLING,
    /** By the edge's own time and then its source, as the format asks. */
    FOR_FILES
  }

  private static final int ONE = Float.floatToRawIntBits(1);

  private final MemoryCsc csc;
  private final EdgeBuckets buckets;
  private final Order order;
  private final HostBuffer permutation;
  private final HostBuffer scratch;

  // By edge type. An address is 0 where the type has no such array.
  private final long[] ownTimes;
  private final long[] sourceTimes;
  private final long[] firstSources;
  private final long[] weights;

  /** The result closes with {@code owner}. */
  static MemoryCsc sort(TensorGraph graph, Order order, Scope owner) {
    boolean timed = graph.hasEdgeTimes() || (order == Order.FOR_SAMPLING && graph.hasNodeTimes());
    MemoryCsc csc = new MemoryCsc(graph, timed, owner);
    try (Scope scope = new Scope()) {
      EdgeBuckets buckets = new EdgeBuckets(graph, csc, scope);
      AtomicInteger taken = new AtomicInteger();
      ParallelRanges.each(
          Math.min(buckets.count(), Runtime.getRuntime().availableProcessors()),
          thread -> {
            try (Scope own = new Scope()) {
              ColumnSort sort = new ColumnSort(graph, csc, buckets, order, own);
              for (int next; (next = taken.getAndIncrement()) < buckets.count(); ) {
                sort.sortBucket(next);
              }
            }
          });
    }
    csc.indptr.put(graph.nodeCount(), graph.edgeCount());
    return csc;
  }

  private ColumnSort(
      TensorGraph graph, MemoryCsc csc, EdgeBuckets buckets, Order order, Scope owner) {
    this.csc = csc;
    this.buckets = buckets;
    this.order = order;
    permutation = owner.own(new HostBuffer(0));
    scratch = owner.own(new HostBuffer(0));
    ownTimes = graph.edges().stream().mapToLong(type -> addressOf(type.times())).toArray();
    weights = graph.edges().stream().mapToLong(type -> addressOf(type.weights())).toArray();
    List<String> names = graph.nodes().stream().map(TensorGraph.Nodes::name).toList();
    List<GraphSchema.Nodes> from = graph.ends().stream().map(GraphSchema.Ends::sources).toList();
    firstSources = from.stream().mapToLong(GraphSchema.Nodes::offset).toArray();
    sourceTimes =
        from.stream()
            .map(nodes -> graph.nodes().get(names.indexOf(nodes.type())))
            .mapToLong(nodes -> order == Order.FOR_SAMPLING ? addressOf(nodes.times()) : 0)
            .toArray();
  }

  private static long addressOf(@Nullable MemoryRegion array) {
    return array == null ? 0 : array.address();
  }

  private void sortBucket(int bucket) {
    long firstNode = (long) bucket << buckets.shift;
    int nodes = (int) Math.min(1L << buckets.shift, csc.indptr.length() - 1 - firstNode);
    long start = buckets.starts[bucket];
    long size = buckets.starts[bucket + 1] - start;
    permutation.reserve(size * Long.BYTES, 0);
    scratch.reserve(size * Long.BYTES, 0);
    long[] columnEnds = new long[nodes];
    count(start, size, columnEnds);
    for (int node = 0; node < nodes; node++) {
      csc.indptr.put(firstNode + node, start + columnEnds[node]);
    }
    place(start, size, columnEnds);
    if (csc.types != null) {
      permute(csc.types, start, size);
    }
    if (csc.times != null) {
      gatherTimes(csc.times, start, size);
    }
    if (csc.times != null || order == Order.FOR_FILES) {
      for (int node = 0; node < nodes; node++) {
        sortEachType(start, node == 0 ? 0 : columnEnds[node - 1], columnEnds[node]);
      }
    }
    permute(csc.sources, start, size);
    permute(csc.ids, start, size);
    if (csc.weights != null) {
      gatherWeights(csc.weights, start, size);
    }
  }

  /** Finds where each column begins within the bucket. */
  private void count(long start, long size, long[] cursors) {
    for (long at = start; at < start + size; at++) {
      cursors[Memory.getInt(buckets.places, at)]++;
    }
    long next = 0;
    for (int node = 0; node < cursors.length; node++) {
      long degree = cursors[node];
      cursors[node] = next;
      next += degree;
    }
  }

  /** Lists the position that each edge will come from. The cursors end where their columns do. */
  private void place(long start, long size, long[] cursors) {
    long origins = permutation.address();
    for (long at = start; at < start + size; at++) {
      Memory.putLong(origins, cursors[Memory.getInt(buckets.places, at)]++, at);
    }
  }

  private long origin(long at) {
    return Memory.getLong(permutation.address(), at);
  }

  private void permute(MemoryCsc.Vector array, long start, long size) {
    MemoryCsc.Vector sorted = new MemoryCsc.Vector(scratch.address(), array.dtype(), size);
    for (long at = 0; at < size; at++) {
      sorted.put(at, array.get(origin(at)));
    }
    int bytes = array.dtype().bytes();
    Memory.copy(sorted.address(), array.address() + start * bytes, size * bytes);
  }

  private void gatherTimes(MemoryCsc.Vector times, long start, long size) {
    for (long at = 0; at < size; at++) {
      int type = csc.typeAt(start + at);
      long time = Long.MIN_VALUE;
      if (ownTimes[type] != 0) {
        time = Memory.getLong(ownTimes[type], csc.ids.get(origin(at)));
      } else if (sourceTimes[type] != 0) {
        time = Memory.getLong(sourceTimes[type], csc.sources.get(origin(at)) - firstSources[type]);
      }
      Memory.putLong(times.address(), start + at, time);
    }
  }

  private void gatherWeights(MemoryCsc.Vector sorted, long start, long size) {
    for (long at = start; at < start + size; at++) {
      long own = weights[csc.typeAt(at)];
      Memory.putInt(sorted.address(), at, own == 0 ? ONE : Memory.getInt(own, csc.ids.get(at)));
    }
  }

  private void sortEachType(long start, long from, long to) {
    for (long first = from, end; first < to; first = end) {
      end = endOfTies(csc.types, start, first, to);
      if (csc.times != null) {
        long times = csc.times.address() + start * Long.BYTES;
        new PairSort(times, permutation.address()).sort(first, end);
      }
      if (order == Order.FOR_FILES) {
        sortTiesBySource(start, first, end);
      }
    }
  }

  private void sortTiesBySource(long start, long from, long to) {
    for (long at = from; at < to; at++) {
      Memory.putLong(scratch.address(), at, csc.sources.get(origin(at)));
    }
    for (long first = from, end; first < to; first = end) {
      end = endOfTies(csc.times, start, first, to);
      new PairSort(scratch.address(), permutation.address()).sort(first, end);
    }
  }

  /** Where the edges that have the same value as {@code first} end. With no values, all tie. */
  private static long endOfTies(
      MemoryCsc.@Nullable Vector values, long start, long first, long to) {
    if (values == null) {
      return to;
    }
    long end = first + 1;
    while (end < to && values.get(start + end) == values.get(start + first)) {
      end++;
    }
    return end;
  }
}
