package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.SimulatedRun.BATCHES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.dataset.Split;
import io.graphfeed.loader.Scenario;
import io.graphfeed.loader.TypedGraph;
import io.graphfeed.loader.TypedGraph.Edge;
import io.graphfeed.loader.TypedGraph.SeedRows;
import io.graphfeed.loader.internal.cuda.SimulatedRun.Part;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The samplers under the CUDA simulator's counters. */
@Tag("simulator")
@EnabledIf(
    value = "io.graphfeed.loader.internal.cuda.SimulatedRun#isWanted",
    disabledReason = "needs the CUDA simulator")
class SimulatedSamplersTest {
  private static final int HUB_DEGREE = 30_000;

  @TempDir Path directory;

  private JsonNode steady(TypedGraph graph, String placement, String scenario) throws Exception {
    graph.write(directory.resolve("g")).close();
    return SimulatedRun.of(directory, Map.of(), placement + "|" + scenario, Part.STEADY).stats();
  }

  /** A graph on the CPU repeats its first epoch here, since a larger batch would grow a buffer. */
  @ParameterizedTest
  @CsvSource({
    "graph=GPU features=GPU, task=links negatives=2 never_true weight, 2, 1",
    "edges=900 gpuRows=20 ramRows=30 lookahead=2 prewarm=0, task=nodes recent, 3, 2",
    "graph=CPU features=PINNED prefetch=0, task=nodes ordered fanout=-1, 2, 1"
  })
  void elevenEdgeTypesCostTheDriverCallsOfOne(
      String placement, String options, int launches, int waits) throws Exception {
    String scenario = options + " per_type features=x edge_features=e batch=2";
    JsonNode one = steady(new Scenario("types=1,1").randomGraph(), placement, scenario);
    JsonNode eleven = steady(new Scenario("types=5,11").randomGraph(), placement, scenario);
    assertThat(eleven.get("graphLaunches").asInt()).isEqualTo(launches * BATCHES);
    assertThat(eleven.get("blockingSyncs").asInt()).isEqualTo(waits * BATCHES);
    assertThat(eleven.get("calls")).isEqualTo(one.get("calls"));
    assertThat(eleven.get("calls").fieldNames())
        .toIterable()
        .doesNotContain("cuMemAlloc", "cuLaunchKernel");
  }

  /**
   * The batch is one hub, and only the graph is in host memory. A request is one load or store by a
   * warp, to which a lone thread could give at most 16 bytes.
   */
  @ParameterizedTest
  @CsvSource({
    "task=hub fanout=-1, 1",
    "task=hub fanout=10 labor, 1",
    "task=hub fanout=3 weight replace, 1",
    "task=link fanout=10 negatives=1 never_true, 2"
  })
  void aHubsEdgesAreSpreadOverAWarp(String options, int readers) throws Exception {
    List<Edge> edges =
        IntStream.range(0, HUB_DEGREE).mapToObj(i -> new Edge(i, 0, 1 + i % 3, 0)).toList();
    // One seed's negative can only be the hub, and the other hides one of the hub's edges.
    SeedRows link = new SeedRows(new long[][] {{HUB_DEGREE, 1}, {0, 0}}, null, null);
    TypedGraph graph =
        new TypedGraph()
            .withNodes("a", 2)
            .withNodes("b", HUB_DEGREE + 1)
            .withEdges("b:e:a", edges)
            .withSeeds("hub", null, Split.TRAIN, "a", new SeedRows(new long[][] {{0}}, null, null))
            .withSeeds("link", "link_prediction", Split.TRAIN, "b:e:a", link);
    JsonNode kernels = steady(graph, "graph=PINNED", options).get("kernels");
    assertThat(kernels)
        .filteredOn(kernel -> kernel.at("/bytesRead/host").asLong() >= HUB_DEGREE)
        .hasSize(readers)
        .allSatisfy(kernel -> assertThat(bytesPerRequest(kernel)).isGreaterThan(100));
    assertThat(bytesPerRequest(kernels.get("lay_out_columns"))).as("a lone thread").isLessThan(17);
  }

  private static long bytesPerRequest(JsonNode kernel) {
    long bytes =
        Stream.of("host", "device")
            .flatMap(place -> kernel.findValues(place).stream())
            .mapToLong(JsonNode::asLong)
            .sum();
    return bytes / kernel.get("requests").asLong();
  }
}
