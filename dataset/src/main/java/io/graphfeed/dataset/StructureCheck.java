package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.ManifestFile;
import java.nio.file.Path;

/** Finds arrays that match their checksums but do not make a graph. */
final class StructureCheck {
  private StructureCheck() {}

  static void run(Path directory) {
    try (GraphDataset data = GraphDataset.open(directory)) {
      checkTopology(data);
      for (Task task : data.tasks()) {
        for (SeedSet set : task.sets().values()) {
          checkRange(set.seeds(), data.nodeCount(), "node");
          if (!task.classNames().isEmpty()) {
            set.labels().ifPresent(codes -> checkRange(codes, task.classNames().size(), "class"));
          }
        }
      }
    }
  }

  private static void checkTopology(GraphDataset data) {
    long nodes = data.nodeCount();
    long edges = data.edgeCount();
    long maxDegree = 0;
    try (MappedArray indptr = mapVerifiedFile(data.indptr());
        MappedArray indices = mapVerifiedFile(data.indices())) {
      if (indptr.getLong(0) != 0 || indptr.getLong(nodes) != edges) {
        throw DatasetException.damaged(
            data.indptr().file(), "the offsets do not run from 0 to " + edges);
      }
      for (long node = 0; node < nodes; node++) {
        long begin = indptr.getLong(node);
        long end = indptr.getLong(node + 1);
        if (end < begin || end > edges) {
          throw DatasetException.damaged(
              data.indptr().file(), "node %d has offsets %d to %d".formatted(node, begin, end));
        }
        checkColumn(indices, begin, end, nodes);
        maxDegree = Math.max(maxDegree, end - begin);
      }
    }
    if (maxDegree != data.maxInDegree()) {
      throw DatasetException.damaged(
          data.directory().resolve(ManifestFile.NAME),
          "max_in_degree is %d, but the graph's is %d".formatted(data.maxInDegree(), maxDegree));
    }
  }

  private static void checkColumn(MappedArray indices, long begin, long end, long nodes) {
    long previous = 0;
    for (long edge = begin; edge < end; edge++) {
      long source = indices.getLong(edge);
      if (source < previous || source >= nodes) {
        throw DatasetException.damaged(
            indices.stored().file(),
            "edge %d has source %d, outside %d to %d".formatted(edge, source, previous, nodes - 1));
      }
      previous = source;
    }
  }

  private static void checkRange(StoredArray array, long limit, String what) {
    try (MappedArray values = mapVerifiedFile(array)) {
      for (long i = 0; i < values.length(); i++) {
        long value = values.getLong(i);
        if (value < 0 || value >= limit) {
          throw DatasetException.damaged(
              array.file(), "entry %d is %s %d, of only %d".formatted(i, what, value, limit));
        }
      }
    }
  }

  private static MappedArray mapVerifiedFile(StoredArray array) {
    return array.map(false, false);
  }
}
