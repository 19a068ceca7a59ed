package io.graphfeed.dataset.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.Verification;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.write.RandomGraph.Edge;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"1,1,INT32", "1,1,INT64", "1,3,INT32", "2,1,INT32", "5,9,INT32", "3,6,INT64"})
  void partsCutAnywhereGiveTheSortedEdges(int nodeTypes, int edgeTypes, DType ids)
      throws IOException {
    for (int seed = 0; seed < 3; seed++) {
      RandomGraph graph = new RandomGraph(seed, nodeTypes, edgeTypes);
      Manifest.Topology topology;
      try (DatasetWriter writer = DatasetWriter.begin(directory, true)) {
        graph.writeTopology(writer, ids, true);
        topology = writer.commit("g", 0, Map.of()).topology();
      }
      assertThat(Verification.of(directory).problems()).isEmpty();
      List<Edge> edges = graph.edges;
      long[] indptr =
          LongStream.rangeClosed(0, RandomGraph.firstId(nodeTypes))
              .map(node -> edges.stream().filter(edge -> edge.to() < node).count())
              .toArray();
      assertThat(values(topology.indptr())).isEqualTo(indptr);
      assertThat(topology.maxInDegree())
          .isEqualTo(
              edges.stream()
                  .mapToLong(e -> edges.stream().filter(other -> other.to() == e.to()).count())
                  .max()
                  .orElseThrow());
      assertThat(values(topology.indices())).isEqualTo(column(edges, Edge::from));
      assertThat(values(topology.times())).isEqualTo(column(edges, Edge::time));
      assertThat(values(topology.weights()))
          .isEqualTo(column(edges, edge -> Float.floatToIntBits(edge.weight())));
      boolean typed = nodeTypes > 1 || edgeTypes > 1;
      if (typed) {
        assertThat(values(topology.edgeTypes())).isEqualTo(column(edges, Edge::type));
        assertThat(values(topology.edgeIds()))
            .isEqualTo(column(edges, edge -> graph.edgesOf(edge.type()).indexOf(edge)));
      }
      for (int type = 0; type < edgeTypes; type++) {
        List<Edge> own = graph.edgesOf(type);
        String coo = topology.indices().path().replace("indices", typed ? "coo-" + type : "coo");
        assertThat(values(new Manifest.Array(coo, ids, new long[0])))
            .isEqualTo(
                LongStream.concat(
                        own.stream().mapToLong(Edge::source),
                        own.stream().mapToLong(Edge::destination))
                    .toArray());
      }
    }
  }

  @Test
  void aRunLongerThanEveryBufferKeepsItsOrder() throws IOException {
    long[] sources = LongStream.range(0, 600_001).map(i -> i % 1000).toArray();
    long[] destinations = LongStream.range(0, sources.length).map(i -> i / 1000).toArray();
    try (DatasetWriter writer = DatasetWriter.begin(directory, false)) {
      writer.nodeType("n", 1000, List.of());
      writer.edgeType("n:e:n", sources.length);
      TopologyTarget target = writer.topology(DType.INT32, true, false, false);
      EdgeSequence run = new EdgeSequence.Plain(0, 0, sources, destinations);
      writer.wroteTopology(List.of(target.write(0, 1001, 0, List.of(run))));
      String indices = writer.commit("g", 0, Map.of()).topology().indices().path();
      long[] coo =
          values(new Manifest.Array(indices.replace("indices", "coo"), DType.INT32, new long[0]));
      assertThat(coo)
          .isEqualTo(
              LongStream.concat(Arrays.stream(sources), Arrays.stream(destinations)).toArray());
    }
    assertThat(Verification.of(directory).problems()).isEmpty();
  }

  @Test
  void edgesOutOfOrderAreRefused() {
    try (DatasetWriter writer = DatasetWriter.begin(directory, false)) {
      writer.nodeType("n", 3, List.of());
      writer.edgeType("n:e:n", 2);
      TopologyTarget target = writer.topology(DType.INT32, false, false, false);
      EdgeSequence run = new EdgeSequence.Plain(0, 0, new long[] {0, 0}, new long[] {2, 1});
      assertThatThrownBy(() -> target.write(0, 4, 0, List.of(run))).hasMessageContaining("node 1");
    }
  }

  private static long[] column(List<Edge> edges, ToLongFunction<Edge> value) {
    return edges.stream().mapToLong(value).toArray();
  }

  private long[] values(Manifest.Array array) throws IOException {
    ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(directory.resolve(array.path())));
    file.order(ByteOrder.LITTLE_ENDIAN).position(4096);
    int bytes = array.dtype().bytes();
    return LongStream.range(0, file.remaining() / bytes)
        .map(i -> bytes == 1 ? file.get() : bytes == 4 ? file.getInt() : file.getLong())
        .toArray();
  }
}
