package io.graphfeed.dataset.internal.tensors;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.TimeRange;
import io.graphfeed.dataset.internal.concurrent.ParallelRanges;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.MemoryRegion;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** Writes a graph in memory as a run of a dataset, on all cores. The caller commits it. */
public final class TensorWriter {
  private static final long PART_BYTES = 64 << 20;

  private final DatasetWriter writer;
  private final CscWriter edges;
  private final LongSummaryStatistics times = new LongSummaryStatistics();

  private TensorWriter(DatasetWriter writer, CscWriter edges) {
    this.writer = writer;
    this.edges = edges;
  }

  /** The graph's types are in order of name, and it has no weights. */
  public static void write(TensorGraph graph, DatasetWriter writer) {
    writer.checkRoomForDgl();
    graph.nodes().forEach(type -> writer.nodeType(type.name(), type.count(), List.of()));
    graph.edges().forEach(type -> writer.edgeType(type.name(), type.count()));
    try (Scope scope = new Scope()) {
      MemoryCsc csc = ColumnSort.sort(graph, ColumnSort.Order.FOR_FILES, scope);
      new TensorWriter(writer, new CscWriter(graph, csc, writer)).write(graph);
    }
  }

  private void write(TensorGraph graph) {
    graph.features().forEach(f -> add(f.array(), create(f), f.domain(), f.type()));
    graph.nodes().forEach(type -> addTimes("node", type.name(), type.times()));
    graph.edges().forEach(type -> addTimes("edge", type.name(), type.times()));
    writer.times(
        null, times.getCount() == 0 ? null : new TimeRange(times.getMin(), times.getMax()));
    edges.write();
    for (TensorGraph.Task task : graph.tasks()) {
      writer.task(
          task.entry(
              (set, array) -> {
                ArrayTarget target =
                    writer.taskArray(set.split(), array.name(), array.dtype(), array.shape());
                copy(array, target);
                return target.entry();
              }));
    }
  }

  private ArrayTarget create(TensorGraph.Feature feature) {
    long[] shape = feature.array().shape();
    return writer.feature(
        feature.domain(),
        feature.type(),
        feature.name(),
        feature.transform(),
        feature.array().dtype(),
        // GraphBolt refuses a feature with one dimension.
        shape.length == 1 ? new long[] {shape[0], 1} : shape);
  }

  private void addTimes(String domain, String type, @Nullable MemoryRegion own) {
    if (own != null) {
      long count = own.shape()[0];
      add(
          own,
          writer.feature(domain, type, GraphSchema.TIME, null, DType.INT64, count, 1),
          domain,
          type);
      for (long row = 0; row < count; row++) {
        long time = Memory.getLong(own.address(), row);
        if (time != Long.MIN_VALUE) {
          times.accept(time);
        }
      }
    }
  }

  private void add(MemoryRegion array, ArrayTarget target, String domain, String type) {
    if (domain.equals("node")) {
      copy(array, target);
    } else {
      edges.addFeature(type, array, target);
    }
  }

  private void copy(MemoryRegion array, ArrayTarget target) {
    long bytes = target.dataBytes();
    ParallelRanges.each(
        (int) Sizes.ceilDiv(bytes, PART_BYTES),
        part -> {
          long start = part * PART_BYTES;
          try (PartWriter out = target.openAtByte(start)) {
            out.putMemory(array.address() + start, Math.min(PART_BYTES, bytes - start));
            CscWriter.finish(out, writer);
          }
        });
  }
}
