package io.graphfeed.notebooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.cli.html.Degrees;
import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.dataset.internal.write.EdgeSequence;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Negatives;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.Seeds;
import io.graphfeed.notebooks.Diagram.Box;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jfree.chart.plot.CategoryPlot;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphViewsTest {
  @TempDir static Path folder;
  private static GraphDataset data;

  @BeforeAll
  static void write() throws IOException {
    data = Shop.writeIn(folder);
  }

  @AfterAll
  static void close() {
    data.close();
  }

  private static LoaderBuilder around(String... users) {
    Seeds seeds = Seeds.nodesById(List.of(users)).type("user");
    return Loader.on(data).device(Device.CPU).seeds(seeds).shuffle(false);
  }

  private static Minibatch first(Loader loader) {
    return loader.epoch(0).iterator().next();
  }

  private static List<String> arrows(Diagram diagram) {
    return diagram.links.stream()
        .filter(link -> !link.pale())
        .map(link -> link.from().label() + " > " + link.to().label())
        .toList();
  }

  @Test
  void aDatasetShowsItsTypesTasksSchemaAndDegrees() {
    Outputs outputs = Outputs.of(data);
    assertThat(outputs.text())
        .contains(
            Shop.MARKUP + ": 120 nodes, 3,660 edges",
            "user:buys:item | edges | 1,830",
            "Edges have times.",
            "links | link prediction | user:buys:item |  | 1,830 | 0 | 0",
            "Out-degree: mean 30.5, maximum 60.");
    assertThat(outputs.html()).doesNotContain(Shop.MARKUP);
    assertThat(outputs.pictures()).hasSize(3);
  }

  @Test
  void aLargeDatasetIsNotReadUnasked() {
    Outputs outputs = Outputs.of(DatasetView.of(data, 1000));
    assertThat(outputs.pictures()).hasSize(1);
    assertThat(outputs.text()).contains("Plots.degrees(data)");
  }

  @Test
  void theSchemaJoinsEachRelationToItsEnds() {
    assertThat(arrows(SchemaDiagram.of(data)))
        .containsExactly(
            "item · 60 > sold · 1,830", "sold · 1,830 > user · 60",
            "user · 60 > buys · 1,830", "buys · 1,830 > item · 60");
  }

  @Test
  void manyTypesAreCutToTheLargest() {
    Path wide = folder.resolve("wide");
    try (DatasetWriter writer = DatasetWriter.begin(wide, false)) {
      List<EdgeSequence> runs = new ArrayList<>();
      for (int type = 0; type < 30; type++) {
        writer.nodeType("n" + (10 + type), 2, List.of());
        writer.edgeType("n%d:r:n%1$d".formatted(10 + type), 1 + type);
        long[] sources = LongStream.rangeClosed(0, type).map(Long::signum).toArray();
        runs.add(new EdgeSequence.Plain(type, 0, sources, new long[1 + type]));
      }
      writer.wroteTopology(
          List.of(writer.topology(DType.INT32, false, false, false).write(0, 61, 0, runs)));
      writer.commit("wide", 0, Map.of());
    }
    try (GraphDataset many = GraphDataset.open(wide)) {
      Outputs outputs = Outputs.of(many);
      assertThat(outputs.pictures()).hasSize(1 + Plots.MAX_DEGREE_CHARTS);
      assertThat(outputs.text())
          .contains(
              "The largest 24 of 30 edge types.",
              "6 node types with none of these edges: n10, n11",
              "Degrees of n39:r:n39\nOut-degree: mean 15, maximum 29. In-degree: mean 15, maximum 30.",
              "The largest 6 of 30 edge types.");
    }
  }

  @Test
  void degreeBarsHaveTheirRanges() {
    BarChart chart = Plots.degreeChart(Degrees.of(data).charted().get(0));
    var bars = ((CategoryPlot) chart.plot(new ArrayList<>())).getDataset();
    assertThat(bars.getColumnKeys().toString()).isEqualTo("[0, 1, 2–3, 4–7, 8–15, 16–31, 32–63]");
    assertThat(bars.getValue(0, 0)).isNull();
    assertThat(bars.getValue(0, 6)).isEqualTo(Shop.USERS - 31.0);
  }

  @Test
  void aNeighbourhoodHasTheSampledEdgesByOriginalId() {
    try (Loader loader = around("u1", "u0").sample(Sampler.neighbor(Sampler.ALL)).build()) {
      Diagram diagram = Neighbourhood.of(data, first(loader), 2);
      assertThat(arrows(diagram))
          .containsExactly("item i0 > user u1", "item i1 > user u1", "item i0 > user u0");
      assertThat(diagram.columns.get(1)).hasSize(2);
    }
  }

  @Test
  void aTemporalNeighbourhoodShowsEachNodesTime() {
    try (Loader loader = around("u9").asOf(5).sample(Sampler.neighbor(1).mostRecent()).build()) {
      assertThat(arrows(Neighbourhood.of(data, first(loader), 1)))
          .containsExactly("item i5 @ 5 > user u9 @ 5");
    }
  }

  @Test
  void aLargeNeighbourhoodIsSharedAmongItsSeedsAndSaysWhatIsCutOff() {
    Sampler everything = Sampler.neighbor(-1, -1, -1, -1, -1);
    try (Loader loader = around("u59", "u58", "u57").sample(everything).build()) {
      Diagram diagram = Neighbourhood.of(data, first(loader), 2);
      assertThat(diagram.columns)
          .hasSize(1 + Neighbourhood.MAX_HOPS)
          .allMatch(column -> column.size() <= Neighbourhood.MAX_ROWS);
      assertThat(arrows(diagram)).contains("item i0 > user u59", "item i11 > user u58");
      assertThat(Outputs.of(diagram).text())
          .contains("2 of 3 seeds", "Hop 0 shows 18 of 119 edges", "first 4 of 5 hops");
    }
  }

  @Test
  void aLinkBatchShowsItsTensorsAndBothEndsOfASeed() {
    LoaderBuilder links = Loader.on(data).device(Device.CPU).task("links").train().batchSize(8);
    try (Loader loader =
        links
            .negatives(Negatives.uniform(3))
            .sample(Sampler.neighbor(2, 2).perEdgeType().ignoringTime())
            .build()) {
      Minibatch batch = first(loader);
      Outputs outputs = Outputs.of(batch);
      assertThat(outputs.text()).contains("8 seeds", "negatives | int32 | [8, 3]", "item/nodes");
      assertThat(outputs.pictures()).hasSize(1);
      Diagram diagram = Neighbourhood.of(data, batch, 1);
      List<String> ids = batch.originalIds();
      long[] ends = batch.seedPositions().toLongArray();
      assertThat(diagram.columns.get(0))
          .extracting(Box::label)
          .containsExactly("user " + ids.get((int) ends[0]), "item " + ids.get((int) ends[1]));
      assertThat(diagram.notes).contains("Both ends of 1 of 8 seed edges, without the negatives.");
    }
  }

  @Test
  void anEmptyBatchDisplaysAndAReleasedOneThrows() {
    try (Loader loader = around("u1").rank(1, 2).sample(Sampler.neighbor(2, 2)).build()) {
      Minibatch batch = first(loader);
      assertThat(Outputs.of(batch).text()).contains("0 seeds, 0 nodes, 0 edges");
      assertThat(Outputs.of(Plots.neighbourhood(data, batch)).text()).contains("Around 0 seeds.");
      batch.release();
      assertThatThrownBy(() -> Outputs.of(batch)).hasMessageContaining("retain()");
    }
  }
}
