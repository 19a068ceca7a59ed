package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.dataset.internal.write.EdgeSequence;
import io.graphfeed.dataset.internal.write.TopologyTarget;
import io.graphfeed.dataset.internal.write.TopologyWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Four nodes. Node 1 has three in-edges, written by two parts, and node 3 has none. */
public final class TinyDataset {
  static final long[] INDPTR = {0, 1, 4, 5, 5};
  static final long[] INDICES = {2, 0, 2, 3, 1};

  private TinyDataset() {}

  public static Path write(Path directory, int firstValue) {
    try (DatasetWriter writer = DatasetWriter.begin(directory, true)) {
      fill(writer, firstValue, 1);
      writer.commit("tiny", 0, Map.of());
    }
    return directory;
  }

  public static void fill(DatasetWriter writer, int firstValue, long lastSource) {
    writer.nodeType("n", 4, List.of());
    writer.edgeType("n:e:n", 5);
    TopologyTarget topology = writer.topology(DType.INT32, true, false, false);
    EdgeSequence first = new EdgeSequence.Plain(0, 0, new long[] {2, 0}, new long[] {0, 1});
    EdgeSequence second =
        new EdgeSequence.Plain(0, 2, new long[] {2, 3, lastSource}, new long[] {1, 1, 2});
    TopologyWriter.Part last = topology.write(2, 5, 2, List.of(second));
    writer.wroteTopology(List.of(topology.write(0, 2, 0, List.of(first)), last));
    ArrayTarget feature = writer.feature("node", "n", "x", null, DType.INT64, 4, 2);
    try (PartWriter part = feature.openAtRow(0)) {
      for (int i = 0; i < 8; i++) {
        part.putIndex((long) firstValue + i);
      }
      writer.wrote(part.finish());
    }
  }

  public static long[] values(StoredArray array) {
    try (MappedArray mapped = array.map()) {
      return LongStream.range(0, mapped.length()).map(mapped::getLong).toArray();
    }
  }
}
