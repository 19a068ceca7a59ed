package io.graphfeed.cli.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.graphfeed.cli.RandomTypedGraph;
import io.graphfeed.cli.RandomTypedGraph.Edge;
import io.graphfeed.cli.RandomTypedGraph.Relation;
import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatasetPageTest {
  private static final int[] NODES = {1500, 200, 1};
  private static final int WIDTH = 70;
  private static final String MARKUP = "<i a='&'>%s</title>";

  @TempDir static Path temp;
  private static RandomTypedGraph graph;
  private static GraphDataset data;
  private static double[] wide;
  private static double[] times;
  private static String page;
  private static String text;

  @BeforeAll
  static void write() throws IOException {
    Random random = new Random(1);
    double[] odd = {0, 0, 0, Double.NaN, Double.NEGATIVE_INFINITY};
    wide =
        random
            .doubles(200 * WIDTH)
            .map(x -> x < 0.05 ? odd[(int) (100 * x)] : (float) (9 * x - 3))
            .toArray();
    times = random.ints(1500, 0, 1000).mapToDouble(x -> 1.7e15 + x).toArray();
    try (DatasetWriter writer = DatasetWriter.begin(temp.resolve("d"), false)) {
      graph = new RandomTypedGraph(writer, Degrees.MAX_TYPES + 2, NODES);
      Map<String, Object> state = Map.of(MARKUP, List.of(0.123456, 2, 3, 4, 5, 6, 7));
      graph.fill(writer.feature("node", "n1", MARKUP, state, DType.FLOAT32, 200, WIDTH), wide);
      graph.fill(writer.feature("node", "n0", "time", null, DType.INT64, 1500, 1), times);
      writeTasks(writer);
      writeRejects(writer);
      writer.commit(MARKUP, 130, Map.of());
    }
    data = GraphDataset.open(temp.resolve("d"));
    DatasetPage.write(data, temp.resolve("page.html"));
    page = Files.readString(temp.resolve("page.html"));
    text = page.replaceAll("<[^>]*>", " ").replaceAll("\\s+", " ");
  }

  private static Manifest.SeedSet labelled(
      DatasetWriter writer, Split split, DType dtype, int width, double... labels) {
    int rows = labels.length / width;
    long[] shape = dtype == DType.INT64 ? new long[] {rows} : new long[] {rows, width};
    return graph.set(
        split, "n0", rows, graph.fill(writer.taskArray(split, "labels", dtype, shape), labels));
  }

  private static void writeTasks(DatasetWriter writer) {
    var sets =
        List.of(
            labelled(writer, Split.TRAIN, DType.INT64, 1, 1, 1, 0, 1),
            labelled(writer, Split.TEST, DType.INT64, 1, 0, -1));
    writer.task(new Manifest.Task(MARKUP, "node_classification", 2, List.of(MARKUP, "yes"), sets));
    sets = List.of(labelled(writer, Split.TRAIN, DType.FLOAT32, 2, 1, 1, 0, 1, 0, 0, 0, 1, 0, 1));
    writer.task(new Manifest.Task("tags", "node_multi_label", 2, List.of("red", "blue"), sets));
    sets = List.of(labelled(writer, Split.VALIDATION, DType.FLOAT32, 1, 0.5, 1.5));
    writer.task(new Manifest.Task("price", "node_regression", null, List.of(), sets));
  }

  private static void writeRejects(DatasetWriter writer) {
    String line =
        "{\"file\":\"%s\",\"line\":%d,\"column\":\"c\",\"value\":\"%s\",\"reason\":\"%s\",\"row\":%s}\n";
    StringBuilder lines = new StringBuilder();
    for (int i = 0; i < 130; i++) {
      String reason = i < 26 ? "'v" + i + "' is no number" : MARKUP + i;
      lines.append(line.formatted(MARKUP, i, "v" + i, reason, "[\"" + MARKUP + "\"]"));
    }
    byte[] bytes = lines.toString().getBytes(UTF_8);
    try (PartWriter part = writer.rejects(bytes.length, 130).openAtByte(0)) {
      part.put(bytes, 0, bytes.length);
      writer.wrote(part.finish());
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1 << 20, 777})
  void degreesAreThoseOfTheEdgeListInOnePassOrMany(long counters) {
    Degrees degrees = Degrees.of(data, counters);
    assertThat(degrees.charted).hasSize(Degrees.MAX_TYPES);
    Set<Long> touched = new HashSet<>();
    for (Relation relation : graph.relations) {
      for (Edge edge : relation.edges()) {
        touched.add(graph.offset(relation.from()) + edge.source());
        touched.add(graph.offset(relation.to()) + edge.destination());
      }
      var found =
          degrees.charted.stream().filter(type -> type.name().equals(relation.name())).findAny();
      assertThat(found.isPresent() || relation.size() == 0).isTrue();
      found.ifPresent(
          type -> assertBins(type.out(), relation, NODES[relation.from()], Edge::source));
      found.ifPresent(
          type -> assertBins(type.in(), relation, NODES[relation.to()], Edge::destination));
    }
    long isolated =
        IntStream.range(0, NODES[0]).filter(node -> !touched.contains((long) node)).count();
    assertThat(degrees.isolated).containsEntry("n0", isolated);
    assertThat(text)
        .contains(
            " " + (data.nodeCount() - touched.size()) + " isolated nodes", "The 40 largest of 42");
  }

  private static void assertBins(
      DegreeHistogram found, Relation relation, int nodes, ToLongFunction<Edge> end) {
    int[] degrees = new int[nodes];
    relation.edges().forEach(edge -> degrees[(int) end.applyAsLong(edge)]++);
    int max = Arrays.stream(degrees).max().orElseThrow();
    long[] bins = new long[max == 0 ? 1 : Integer.toBinaryString(max).length() + 1];
    Arrays.stream(degrees).forEach(d -> bins[d == 0 ? 0 : Integer.toBinaryString(d).length()]++);
    assertThat(found.bins()).isEqualTo(bins);
    assertThat(found.max()).isEqualTo(max);
  }

  @Test
  void featureStatisticsAreThoseOfTwoPasses() {
    ColumnStatistics found = ColumnStatistics.of(data.feature("n1/" + MARKUP));
    assertSummary(found.all(), wide);
    assertThat(found.columns()).hasSize(ColumnStatistics.MAX_COLUMNS);
    for (int i = 0; i < found.columns().size(); i++) {
      int column = i;
      assertSummary(
          found.columns().get(i),
          IntStream.range(0, 200).mapToDouble(row -> wide[row * WIDTH + column]).toArray());
    }
    assertSummary(ColumnStatistics.of(data.feature("n0/time")).all(), times);
    assertThat(text).contains("the first 64 of 70 columns", "[0.1235, 2, 3, 4, 5, … 7 in all]");
  }

  private static void assertSummary(ValueSummary found, double[] values) {
    double[] finite = Arrays.stream(values).filter(Double::isFinite).sorted().toArray();
    double mean = Arrays.stream(finite).average().orElseThrow();
    double variance =
        Arrays.stream(finite).map(x -> (x - mean) * (x - mean)).average().orElseThrow();
    assertThat(found.min()).isEqualTo(finite[0]);
    assertThat(found.max()).isEqualTo(finite[finite.length - 1]);
    assertThat(found.mean()).isCloseTo(mean, withinPercentage(1e-9));
    assertThat(found.deviation()).isCloseTo(Math.sqrt(variance), withinPercentage(1e-3));
    assertThat(found.zeros).isEqualTo(Arrays.stream(values).filter(x -> x == 0).count());
    assertThat(found.nans).isEqualTo(Arrays.stream(values).filter(Double::isNaN).count());
    assertThat(found.count()).isEqualTo(values.length);
  }

  @Test
  void labelsAndRejectsAreCounted() {
    assertThat(text)
        .contains("1 yes 3 75.0% 0 0.0%", "(no class) 0 0.0% 1 50.0%")
        .contains("1 blue 4 80.0% 0 red 1 20.0%", "validation 0.5 1.5 1 0.5 0 0.0% 0 0")
        .contains("is no number c 26 20.0%", "(other reasons) 5 3.8%", " 2 v2 ")
        .doesNotContain(" v3 ");
  }

  @Test
  void theDatasetsTextStaysTextAndNothingIsFetched() {
    Set<String> tags = new HashSet<>();
    Pattern.compile("<(\\w+)").matcher(page).results().forEach(tag -> tags.add(tag.group(1)));
    assertThat(tags).contains("svg").doesNotContain("i", "script", "link", "img", "a");
    assertThat(page).contains("<h1>&#60;i a=&#39;&#38;&#39;&#62;%s").doesNotContain("://", "url(");
  }

  @Test
  void aFileThatCannotBeMadeIsRefusedFirst() {
    for (Path file : List.of(temp, temp.resolve("no/page.html"))) {
      assertThatThrownBy(() -> DatasetPage.write(data, file))
          .isInstanceOf(InvalidOptionException.class);
    }
  }
}
