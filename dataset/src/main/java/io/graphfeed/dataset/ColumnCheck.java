package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.memory.Elements;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks every edge of a CSC topology on all cores, once its arrays are known to have the right
 * sizes.
 */
final class ColumnCheck {
  private static final int RANGES = 64;

  /** A mapped array, read without a range check. At address 0 it is absent. */
  private record RawArray(Path file, DType dtype, long address) {
    boolean exists() {
      return address != 0;
    }

    long get(long index) {
      return Elements.getLong(dtype, address, index);
    }

    DatasetException damaged(String cause) {
      return DatasetException.damaged(file, cause);
    }
  }

  private final GraphDataset data;
  private final boolean sorted;
  private final List<Manifest.EdgeType> edgeTypes;
  private final GraphSchema.Ends[] ends;
  private final RawArray indptr;
  private final RawArray indices;
  private final RawArray types;
  private final RawArray ids;
  private final RawArray weights;
  private final RawArray times;

  private ColumnCheck(GraphDataset data, GraphSchema schema, Scope scope) {
    this.data = data;
    sorted = data.hasOrderedColumns();
    edgeTypes = data.manifest().edgeTypes();
    ends =
        edgeTypes.stream().map(type -> schema.ends(type.name())).toArray(GraphSchema.Ends[]::new);
    indptr = map(Optional.of(data.indptr()), scope);
    indices = map(Optional.of(data.indices()), scope);
    types = map(data.edgeTypeIndices(), scope);
    ids = map(data.edgeIds(), scope);
    weights = map(data.weights(), scope);
    times = map(data.times(), scope);
  }

  private RawArray map(Optional<StoredArray> array, Scope scope) {
    return array
        .map(
            found ->
                new RawArray(
                    found.file(), found.dtype(), scope.own(found.map(false, false)).address()))
        .orElse(new RawArray(data.directory(), DType.INT64, 0));
  }

  static void run(GraphDataset data, GraphSchema schema) {
    try (Scope scope = new Scope()) {
      ColumnCheck check = new ColumnCheck(data, schema, scope);
      check.checkOffsets();
      check.join(IntStream.range(0, RANGES).parallel().mapToObj(check::checkRange).toList());
    }
  }

  private void checkOffsets() {
    long nodes = data.nodeCount();
    long edges = data.edgeCount();
    if (indptr.get(0) != 0 || indptr.get(nodes) != edges) {
      throw indptr.damaged("the offsets do not run from 0 to " + edges);
    }
    long maxDegree = 0;
    for (long node = 0, begin = 0; node < nodes; node++) {
      long end = indptr.get(node + 1);
      if (end < begin || end > edges) {
        throw indptr.damaged("node %d has offsets %d to %d".formatted(node, begin, end));
      }
      maxDegree = Math.max(maxDegree, end - begin);
      begin = end;
    }
    if (maxDegree != data.maxInDegree()) {
      throw DatasetException.damaged(
          data.manifestFile(),
          "max_in_degree is %d, but the graph's is %d".formatted(data.maxInDegree(), maxDegree));
    }
  }

  /** Per edge type, what some consecutive columns hold. */
  private final class RangeResult {
    final long[] counts = new long[ends.length];
    final long[] firstIds = new long[ends.length];
    // Kept rather than thrown, so that no thread still reads when the files are unmapped.
    @Nullable DatasetException problem;
  }

  private RangeResult checkRange(int number) {
    RangeResult result = new RangeResult();
    try {
      for (long node = firstNode(number), last = firstNode(number + 1); node < last; node++) {
        long end = indptr.get(node + 1);
        long type = -1;
        for (long edge = indptr.get(node); edge < end; ) {
          long previous = type;
          type = types.exists() ? types.get(edge) : 0;
          if (type < 0 || type >= ends.length) {
            throw types.damaged(
                "edge %d has type %d, of only %d".formatted(edge, type, ends.length));
          }
          if (sorted && type < previous) {
            throw types.damaged("edge %d has type %d, after %d".formatted(edge, type, previous));
          }
          edge = checkEdgesOfType(result, node, (int) type, edge, end);
        }
      }
    } catch (DatasetException e) {
      result.problem = e;
    }
    return result;
  }

  /** Where a range of nodes starts. Ranges hold about equally many edges. */
  private long firstNode(int range) {
    long edge = range == RANGES ? Long.MAX_VALUE : data.edgeCount() / RANGES * range;
    long low = 0;
    for (long high = data.nodeCount(); low < high; ) {
      long middle = (low + high) >>> 1;
      if (indptr.get(middle) < edge) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Checks a node's edges of one type, and returns where they end. */
  private long checkEdgesOfType(
      RangeResult result, long node, int type, long begin, long columnEnd) {
    long end = types.exists() ? begin + 1 : columnEnd;
    while (end < columnEnd && types.get(end) == type) {
      end++;
    }
    GraphSchema.Nodes to = ends[type].destinations();
    if (node < to.offset() || node >= to.offset() + to.count()) {
      throw (types.exists() ? types : indptr)
          .damaged(
              "edge %d is of type %s, but node %d is no %s"
                  .formatted(begin, edgeTypes.get(type).name(), node, to.type()));
    }
    checkSources(ends[type].sources(), begin, end);
    if (ids.exists()) {
      checkIds(result, type, begin, end);
    }
    for (long edge = begin; weights.exists() && edge < end; edge++) {
      double weight = Elements.getDouble(weights.dtype, weights.address, edge);
      if (weight < 0 || !Double.isFinite(weight)) {
        throw weights.damaged("edge %d has weight %s".formatted(edge, weight));
      }
    }
    result.counts[type] += end - begin;
    return end;
  }

  private void checkSources(GraphSchema.Nodes from, long begin, long end) {
    long limit = from.offset() + from.count();
    long least = from.offset();
    long previousTime = Long.MIN_VALUE;
    // Most of a verification is spent here, so the types are not looked up for each edge.
    long timeData = sorted ? times.address : 0;
    long sourceData = indices.address;
    boolean wide = indices.dtype == DType.INT64;
    for (long edge = begin; edge < end; edge++) {
      long time = timeData == 0 ? previousTime : Memory.getLong(timeData, edge);
      if (time != previousTime) {
        if (time < previousTime) {
          throw times.damaged("edge %d has time %d, after %d".formatted(edge, time, previousTime));
        }
        previousTime = time;
        least = from.offset();
      }
      long source = Memory.getIndex(sourceData, edge, wide);
      if (source < least || source >= limit) {
        throw indices.damaged(
            "edge %d has source %d, outside %d to %d"
                .formatted(edge, indices.get(edge), least, limit - 1));
      }
      least = sorted ? source : least;
    }
  }

  // graphfeed's ids are ranks. DGL's are the rows of its input, in any order.
  private void checkIds(RangeResult result, int type, long begin, long end) {
    if (result.counts[type] == 0) {
      result.firstIds[type] = ids.get(begin);
    }
    long count = edgeTypes.get(type).count();
    for (long edge = begin, rank = result.firstIds[type] + result.counts[type];
        edge < end;
        edge++) {
      long id = ids.get(edge);
      if (id < 0 || id >= count) {
        throw ids.damaged("edge %d has id %d, of only %d".formatted(edge, id, count));
      }
      if (sorted && id != rank++) {
        throw ids.damaged("edge %d has id %d, which is not its rank".formatted(edge, id));
      }
    }
  }

  private void join(List<RangeResult> results) {
    long[] counts = new long[ends.length];
    for (RangeResult result : results) {
      if (result.problem != null) {
        throw result.problem;
      }
      for (int type = 0; type < counts.length; type++) {
        if (sorted
            && ids.exists()
            && result.counts[type] > 0
            && result.firstIds[type] != counts[type]) {
          throw ids.damaged(
              "an edge of %s has id %d, which is not its rank"
                  .formatted(edgeTypes.get(type).name(), result.firstIds[type]));
        }
        counts[type] += result.counts[type];
      }
    }
    for (int type = 0; type < counts.length; type++) {
      Manifest.EdgeType stated = edgeTypes.get(type);
      if (counts[type] != stated.count()) {
        throw types.damaged(
            "it has %d edges of %s, but the manifest says %d"
                .formatted(counts[type], stated.name(), stated.count()));
      }
    }
  }
}
