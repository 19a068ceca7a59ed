package io.graphfeed.dataset.internal.tensors;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.concurrent.ParallelRanges;
import io.graphfeed.dataset.internal.format.EdgeIdFeature;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.MemoryRegion;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.dataset.internal.write.EdgeSequence;
import io.graphfeed.dataset.internal.write.TopologyTarget;
import io.graphfeed.dataset.internal.write.TopologyWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes sorted edges and their features, a part at a time. In the files an edge's id is its rank,
 * so the features are put in that order, and the caller's own positions become one more.
 */
final class CscWriter {
  private static final int PART_EDGES = 1 << 19;

  private record Feature(String type, MemoryRegion rows, ArrayTarget target) {}

  private final TensorGraph graph;
  private final MemoryCsc csc;
  private final DatasetWriter writer;
  private final List<GraphSchema.Ends> ends;
  private final List<Feature> features = new ArrayList<>();
  private final List<ArrayTarget> originalIds = new ArrayList<>();

  /** One type's edges within a part. */
  private final class Sequence implements EdgeSequence {
    final int type;
    final long firstId;
    final long[] positions;
    final long[] destinations;
    int size;

    Sequence(int type, long firstId, long endId) {
      this.type = type;
      this.firstId = firstId;
      positions = new long[(int) (endId - firstId)];
      destinations = new long[positions.length];
    }

    @Override
    public int type() {
      return type;
    }

    @Override
    public long firstId() {
      return firstId;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public long source(int i) {
      return csc.sources.get(positions[i]) - ends.get(type).sources().offset();
    }

    @Override
    public long destination(int i) {
      return destinations[i] - ends.get(type).destinations().offset();
    }

    @Override
    public long time(int i) {
      return requireNonNull(csc.times).get(positions[i]);
    }
  }

  CscWriter(TensorGraph graph, MemoryCsc csc, DatasetWriter writer) {
    this.graph = graph;
    this.csc = csc;
    this.writer = writer;
    ends = graph.ends();
  }

  void addFeature(String type, MemoryRegion rows, ArrayTarget target) {
    features.add(new Feature(type, rows, target));
  }

  void write() {
    for (TensorGraph.Edges type : graph.edges()) {
      originalIds.add(
          writer.feature(
              "edge", type.name(), EdgeIdFeature.NAME, null, DType.INT64, type.count(), 1));
    }
    TopologyTarget target = writer.topology(csc.sources.dtype(), true, false, csc.times != null);
    int count = (int) Math.max(1, Sizes.ceilDiv(graph.edgeCount(), PART_EDGES));
    long[][] firstIds = firstIds(count);
    TopologyWriter.Part[] parts = new TopologyWriter.Part[count];
    ParallelRanges.each(
        count,
        part -> {
          List<Sequence> sequences = split(part, firstIds[part], firstIds[part + 1]);
          long endNode = part == count - 1 ? csc.indptr.length() : firstNodeFrom(start(part + 1));
          parts[part] = target.write(firstNodeFrom(start(part)), endNode, start(part), sequences);
          sequences.forEach(this::writeFeatures);
        });
    writer.wroteTopology(List.of(parts));
  }

  private long start(int part) {
    return Math.min(graph.edgeCount(), (long) part * PART_EDGES);
  }

  /** For each part, and after the last, the number of earlier edges of each type. */
  private long[][] firstIds(int parts) {
    long[][] ids = new long[parts + 1][];
    ids[0] = new long[ends.size()];
    for (int part = 0; part < parts; part++) {
      ids[part + 1] = ids[part].clone();
      for (long at = start(part), end = start(part + 1); at < end; at++) {
        ids[part + 1][csc.typeAt(at)]++;
      }
    }
    return ids;
  }

  /** The first node whose column begins at this position or later. */
  private long firstNodeFrom(long position) {
    long low = 0;
    for (long high = csc.indptr.length() - 1; low < high; ) {
      long middle = (low + high) >>> 1;
      if (csc.indptr.get(middle) < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private List<Sequence> split(int part, long[] firstIds, long[] endIds) {
    List<Sequence> byType =
        IntStream.range(0, ends.size())
            .mapToObj(type -> new Sequence(type, firstIds[type], endIds[type]))
            .toList();
    long node = Math.max(0, firstNodeFrom(start(part)) - 1);
    for (long at = start(part), end = start(part + 1); at < end; at++) {
      while (csc.indptr.get(node + 1) <= at) {
        node++;
      }
      Sequence own = byType.get(csc.typeAt(at));
      own.positions[own.size] = at;
      own.destinations[own.size++] = node;
    }
    return byType.stream().filter(sequence -> sequence.size > 0).toList();
  }

  private void writeFeatures(Sequence edges) {
    try (PartWriter out = originalIds.get(edges.type).openAtRow(edges.firstId)) {
      for (long position : edges.positions) {
        out.putIndex(csc.ids.get(position));
      }
      finish(out, writer);
    }
    for (Feature feature : features) {
      if (feature.type.equals(graph.edges().get(edges.type).name())) {
        long rowBytes = feature.rows.layout().rowBytes();
        try (PartWriter out = feature.target.openAtRow(edges.firstId)) {
          for (long position : edges.positions) {
            out.putMemory(feature.rows.address() + csc.ids.get(position) * rowBytes, rowBytes);
          }
          finish(out, writer);
        }
      }
    }
  }

  /** Any thread may. */
  static void finish(PartWriter out, DatasetWriter writer) {
    List<FilePiece> pieces = out.finish();
    synchronized (writer) {
      writer.wrote(pieces);
    }
  }
}
