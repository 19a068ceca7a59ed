package io.graphfeed.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeldOutEdgesTest {
  private static final String TYPE = "n:e:n";

  @TempDir Path directory;

  /** Verifies a graph of two nodes, whose only edges are held out. */
  private String problems(long[] ends, long... times) {
    try (DatasetWriter writer = DatasetWriter.begin(directory, true)) {
      writer.nodeType("n", 2, List.of());
      writer.edgeType(TYPE, 0);
      fill(writer, writer.heldOutEdges(TYPE, DType.INT32, ends.length / 2), ends);
      fill(
          writer,
          writer.feature("edge", TYPE, "timestamp", null, DType.INT64, times.length, 1),
          times);
      writer.wroteTopology(
          List.of(writer.topology(DType.INT32, false, false, true).write(0, 3, 0, List.of())));
      writer.commit("g", 0, Map.of());
    }
    return Verification.of(directory).problems().toString();
  }

  private static void fill(DatasetWriter writer, ArrayTarget array, long[] values) {
    try (PartWriter out = array.openAtRow(0)) {
      out.putIndices(values, values.length);
      writer.wrote(out.finish());
    }
  }

  @Test
  void verifyChecksTheirEndsOrderAndFeatures() {
    assertThat(problems(new long[] {1, 0, 0, 0, 0, 1}, 5, 6, 2)).isEqualTo("[]");
    assertThat(problems(new long[] {0, 1, 0, 0}, 5, 6)).contains("held-out", "out of order");
    assertThat(problems(new long[] {0, 0, 1, 0}, 6, 5)).contains("out of order");
    assertThat(problems(new long[] {1, 0, 0, 0}, 5, 5)).contains("out of order");
    assertThat(problems(new long[] {0, 0, 2, 0}, 5, 6)).contains("held-out", "node");
    assertThat(problems(new long[] {0, 0, 1, 0}, 5)).contains("has 1 rows");
  }
}
