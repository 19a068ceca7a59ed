package io.graphfeed.cli.html;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts the degree distributions of the largest edge types, and the isolated nodes. */
public final class Degrees {
  static final int MAX_TYPES = 40;

  // Out-degrees need a counter per source. More than these take another pass over the edges.
  private static final long MAX_COUNTERS = 1 << 27;

  /** {@code firstCounter} is where its sources start, among those of all charted types. */
  public record OfType(
      String name,
      GraphSchema.Ends ends,
      DegreeHistogram in,
      DegreeHistogram out,
      long firstCounter) {}

  final List<OfType> charted = new ArrayList<>();
  final Map<String, Long> isolated = new LinkedHashMap<>();

  private final GraphDataset data;
  private final MappedArray indptr;
  private final MappedArray indices;
  private final @Nullable MappedArray types;
  // Each edge type's index among the charted ones, or -1.
  private final int[] chartIndices;
  private long counterCount;

  public static Degrees of(GraphDataset data) {
    return of(data, MAX_COUNTERS);
  }

  static Degrees of(GraphDataset data, long maxCounters) {
    try (Scope scope = new Scope()) {
      GraphSchema schema = data.schema();
      Degrees degrees = new Degrees(data, schema, scope);
      degrees.countColumns(schema);
      for (long first = 0; first < degrees.counterCount; first += maxCounters) {
        degrees.countSources(first, Math.min(first + maxCounters, degrees.counterCount));
      }
      return degrees;
    }
  }

  private Degrees(GraphDataset data, GraphSchema schema, Scope scope) {
    this.data = data;
    indptr = scope.own(data.indptr().map());
    indices = scope.own(data.indices().map());
    types = data.edgeTypeIndices().map(array -> scope.own(array.map())).orElse(null);
    List<Manifest.EdgeType> all = data.manifest().edgeTypes();
    chartIndices = new int[all.size()];
    Arrays.fill(chartIndices, -1);
    IntStream.range(0, all.size())
        .boxed()
        .sorted(Comparator.comparingLong(type -> -all.get(type).count()))
        .limit(MAX_TYPES)
        .forEachOrdered(type -> chart(type, all.get(type).name(), schema));
  }

  /** The largest first. */
  public List<OfType> charted() {
    return List.copyOf(charted);
  }

  private void chart(int type, String name, GraphSchema schema) {
    GraphSchema.Ends ends = schema.ends(name);
    chartIndices[type] = charted.size();
    DegreeHistogram in = new DegreeHistogram(ends.destinations().count());
    charted.add(
        new OfType(name, ends, in, new DegreeHistogram(ends.sources().count()), counterCount));
    counterCount += ends.sources().count();
  }

  private void countColumns(GraphSchema schema) {
    long nodes = data.nodeCount();
    long[] degrees = new long[charted.size()];
    int[] present = new int[charted.size()];
    try (HostBuffer touched = new HostBuffer(nodes / Byte.SIZE + 1)) {
      long bits = touched.address();
      for (long node = 0; node < nodes; node++) {
        int count = 0;
        for (long edge = indptr.getLong(node), end = indptr.getLong(node + 1); edge < end; edge++) {
          mark(bits, node);
          mark(bits, within(indices, edge, 0, nodes));
          int chart = chartOf(edge);
          if (chart >= 0 && degrees[chart]++ == 0) {
            present[count++] = chart;
          }
        }
        for (int i = 0; i < count; i++) {
          charted.get(present[i]).in.add(degrees[present[i]]);
          degrees[present[i]] = 0;
        }
      }
      data.nodeTypes()
          .keySet()
          .forEach(type -> isolated.put(type, unmarked(bits, schema.nodes(type))));
    }
  }

  private static void mark(long bits, long node) {
    Memory.putByte(bits, node >> 3, Memory.getByte(bits, node >> 3) | (1 << (node & 7)));
  }

  private static boolean isMarked(long bits, long node) {
    return (Memory.getByte(bits, node >> 3) & (1 << (node & 7))) != 0;
  }

  private long unmarked(long bits, GraphSchema.Nodes type) {
    long count = 0;
    long end = Math.min(data.nodeCount(), type.offset() + type.count());
    for (long node = type.offset(); node < end; node++) {
      count += isMarked(bits, node) ? 0 : 1;
    }
    return count;
  }

  private void countSources(long first, long end) {
    boolean wide = data.edgeCount() > Integer.MAX_VALUE;
    try (HostBuffer buffer = new HostBuffer((end - first) * (wide ? Long.BYTES : Integer.BYTES))) {
      long counters = buffer.address();
      for (long edge = 0; edge < indices.length(); edge++) {
        int chart = chartOf(edge);
        if (chart >= 0) {
          OfType type = charted.get(chart);
          GraphSchema.Nodes sources = type.ends.sources();
          long at = type.firstCounter + within(indices, edge, sources.offset(), sources.count());
          if (at >= first && at < end) {
            long degree = Memory.getIndex(counters, at - first, wide);
            Memory.putIndex(counters, at - first, wide, degree + 1);
          }
        }
      }
      for (OfType type : charted) {
        long last = Math.min(end, type.firstCounter + type.ends.sources().count());
        for (long at = Math.max(first, type.firstCounter); at < last; at++) {
          type.out.add(Memory.getIndex(counters, at - first, wide));
        }
      }
    }
  }

  private int chartOf(long edge) {
    return chartIndices[types == null ? 0 : (int) within(types, edge, 0, chartIndices.length)];
  }

  /** An edge's value minus {@code offset}, checked because it will address memory. */
  private static long within(MappedArray array, long edge, long offset, long count) {
    long value = array.getLong(edge) - offset;
    if (value < 0 || value >= count) {
      throw DatasetException.damaged(
          array.stored().file(), "edge " + edge + " is out of range; 'graphfeed verify' says more");
    }
    return value;
  }
}
