package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.IdRange;
import io.graphfeed.dataset.internal.format.Schema;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds arrays that match their checksums but do not make a graph. */
final class StructureCheck {
  private StructureCheck() {}

  static void run(GraphDataset data) {
    Schema schema = Schema.of(data.directory(), data.manifest());
    checkSizes(data, schema);
    ColumnCheck.run(data, schema);
    for (Task task : data.tasks()) {
      for (Split split : Split.values()) {
        task.sets(split).values().forEach(set -> checkSet(task, set, schema));
      }
    }
  }

  private static void checkSizes(GraphDataset data, Schema schema) {
    checkIntegers(data.indptr(), total(data.nodeTypes()) + 1);
    long edges = total(data.edgeTypes());
    checkIntegers(data.indices(), edges);
    Stream.of(data.edgeTypeIndices(), data.edgeIds(), data.times())
        .flatMap(Optional::stream)
        .forEach(array -> checkIntegers(array, edges));
    data.weights().ifPresent(array -> checkShape(array, edges));
    if (data.edgeTypes().size() > 1 && data.edgeTypeIndices().isEmpty()) {
      throw DatasetException.damaged(
          Schema.sourceOf(data.directory(), data.manifest()),
          "it has several edge types, but no array of them");
    }
    for (var feature : data.manifest().features()) {
      String type = feature.type();
      long rows = Schema.onNodes(feature) ? schema.nodes(type).count() : schema.edgeCount(type);
      long found = feature.array().shape()[0];
      if (found != rows) {
        throw DatasetException.damaged(
            data.directory().resolve(feature.array().path()),
            "feature '%s' has %d rows, but '%s' has %d %ss"
                .formatted(feature.name(), found, type, rows, feature.domain()));
      }
    }
  }

  private static long total(Map<String, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  private static void checkSet(Task task, SeedSet set, Schema schema) {
    long rows = set.seeds().rows();
    checkIntegers(set.seeds(), task.onEdges() ? new long[] {rows, 2} : new long[] {rows});
    checkRange(set.seeds(), "node", schema.seedLimits(set.type(), task.onEdges()));
    set.times().ifPresent(times -> checkIntegers(times, rows));
    if (set.labels().isPresent()) {
      StoredArray labels = set.labels().get();
      if (labels.rows() != rows) {
        throw DatasetException.damaged(
            labels.file(), "it has %d labels for %d seeds".formatted(labels.rows(), rows));
      }
      if (!task.classNames().isEmpty() && !labels.dtype().isFloatingPoint()) {
        checkRange(labels, "class", task.classNames().size());
      }
    }
  }

  private static void checkIntegers(StoredArray array, long... shape) {
    if (array.dtype().isFloatingPoint()) {
      throw DatasetException.damaged(array.file(), "it holds " + array + ", not integers");
    }
    checkShape(array, shape);
  }

  private static void checkShape(StoredArray array, long... shape) {
    if (!Arrays.equals(array.shape(), shape)) {
      throw DatasetException.damaged(
          array.file(), "it holds %s, not the shape %s".formatted(array, Arrays.toString(shape)));
    }
  }

  private static void checkRange(StoredArray array, String what, long... limits) {
    array.read(new IdRange(array.file(), array.dtype(), what, limits));
  }
}
