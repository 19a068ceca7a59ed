package io.graphfeed.preprocess;

import static io.graphfeed.preprocess.Fixtures.longs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.SeedSet;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.Task;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole jobs on generated tables, against the same work done with collections. */
class RandomTablesTest {
  static final List<String> ODD_IDS =
      List.of(
          "007",
          "7",
          "-0",
          "0",
          "-5",
          "+5",
          "NA",
          "NAN",
          "INF",
          "null",
          "9007199254740993",
          "9223372036854775807",
          "9223372036854775808",
          "-9223372036854775808",
          "x".repeat(200),
          "Zürich",
          "\uFF21",
          "\uD83D\uDE00",
          "a b");

  private static final Comparator<String> ID_ORDER =
      Comparator.comparing(
              (String id) -> asNumber(id), Comparator.nullsLast(Comparator.naturalOrder()))
          .thenComparing(id -> id.getBytes(UTF_8), Arrays::compareUnsigned);

  @TempDir Path temp;
  private final List<Row> nodeRows = new ArrayList<>();
  private final List<Row> edgeRows = new ArrayList<>();

  private static BigInteger asNumber(String id) {
    BigInteger number = id.matches("-?\\d+") ? new BigInteger(id) : null;
    return number != null && number.bitLength() < 64 && number.toString().equals(id)
        ? number
        : null;
  }

  /** A hub has a third of the edges. Some ends are not in the node table, and some nodes idle. */
  private void generate(long seed) {
    Random random = new Random(seed);
    List<String> ids = new ArrayList<>(ODD_IDS);
    IntStream.range(10, 70).forEach(i -> ids.add(i % 2 == 0 ? "n" + i : Integer.toString(37 * i)));
    Collections.shuffle(ids, random);
    for (String id : ids.subList(5, ids.size())) {
      String label = random.nextInt(5) == 0 ? null : "c" + random.nextInt(12);
      nodeRows.add(
          RowFactory.create(id, (double) random.nextInt(1000), random.nextInt(9) / 4.0, label));
    }
    for (int i = 0; i < 400; i++) {
      String destination = ids.get(i % 3 == 0 ? 9 : random.nextInt(60));
      edgeRows.add(RowFactory.create(ids.get(random.nextInt(60)), destination));
    }
  }

  private Dataset<Row> nodes() {
    return Fixtures.table("id string, a double, b double, y string", nodeRows.toArray(Row[]::new));
  }

  private Dataset<Row> edges() {
    return Fixtures.table("s string, d string", edgeRows.toArray(Row[]::new));
  }

  private static NodeOptions nodeOptions(NodeOptions nodes) {
    return nodes.id("id").features("f", "b", "a").label("y");
  }

  @ParameterizedTest
  @CsvSource({
    "1, false, false, ADD, 60",
    "2, true, false, DROP, 100",
    "3, true, true, ADD, 40",
    "4, false, true, DROP, 4000000"
  })
  void matchesTheReference(
      long seed, boolean undirected, boolean dedup, MissingNodes missing, int taskRows) {
    generate(seed);
    PreprocessResult result =
        Preprocess.with(Fixtures.spark(taskRows))
            .nodes("n", nodes(), RandomTablesTest::nodeOptions)
            .edges(
                "n:e:n",
                edges(),
                e -> {
                  e.missingNodes(missing);
                  if (undirected) {
                    e.undirected();
                  }
                  return dedup ? e.dedup() : e;
                })
            .split(0.5, 0.25, 0.25)
            .writeTo(temp);
    GraphDataset data = Fixtures.verified(result);

    Stream<String> ends = edgeRows.stream().flatMap(e -> Stream.of(e.getString(0), e.getString(1)));
    List<String> ids =
        Stream.concat(
                nodeRows.stream().map(n -> n.getString(0)),
                ends.filter(id -> missing == MissingNodes.ADD))
            .distinct()
            .sorted(ID_ORDER)
            .toList();
    assertThat(Fixtures.ids(data)).isEqualTo(ids);

    List<int[]> kept =
        edgeRows.stream()
            .map(e -> new int[] {ids.indexOf(e.getString(0)), ids.indexOf(e.getString(1))})
            .filter(e -> e[0] >= 0 && e[1] >= 0)
            .toList();
    Stream<String> expected =
        kept.stream()
            .flatMap(
                e ->
                    undirected && e[0] != e[1]
                        ? Stream.of(e, new int[] {e[1], e[0]})
                        : Stream.of(e))
            .sorted(Comparator.<int[]>comparingInt(e -> e[1]).thenComparingInt(e -> e[0]))
            .map(e -> e[0] + ">" + e[1]);
    assertThat(Fixtures.edges(data)).isEqualTo((dedup ? expected.distinct() : expected).toList());
    assertThat(result.droppedEdges())
        .isEqualTo(400 - kept.size())
        .isEqualTo(data.rejectedRowCount());
    assertNodeData(data, ids);
  }

  private void assertNodeData(GraphDataset data, List<String> ids) {
    double[] features = new double[2 * ids.size()];
    Map<String, String> labels = new HashMap<>();
    for (Row node : nodeRows) {
      int row = ids.indexOf(node.getString(0));
      features[2 * row] = node.getDouble(2);
      features[2 * row + 1] = node.getDouble(1);
      if (!node.isNullAt(3)) {
        labels.put(node.getString(0), node.getString(3));
      }
    }
    assertThat(Fixtures.doubles(data.feature("f"))).isEqualTo(features);
    Task task = data.tasks().get(0);
    Map<String, String> stored = new HashMap<>();
    for (SeedSet set : task.sets().values()) {
      long[] seeds = longs(set.seeds());
      long[] codes = longs(set.labels().orElseThrow());
      for (int i = 0; i < seeds.length; i++) {
        assertThat(stored.put(ids.get((int) seeds[i]), task.classNames().get((int) codes[i])))
            .isNull();
      }
    }
    assertThat(stored).isEqualTo(labels);
  }

  @Test
  void theBytesDoNotDependOnOrderPartitionsFormatOrRetries() throws IOException {
    generate(5);
    Preprocess plain =
        Preprocess.with(Fixtures.spark())
            .nodes("n", nodes().coalesce(1), RandomTablesTest::nodeOptions)
            .edges("n:e:n", edges().coalesce(1), e -> e.missingNodes(MissingNodes.ADD));
    Map<String, String> expected = arrays(plain, "plain");
    assertThat(expected).hasSize(11);

    Collections.shuffle(nodeRows, new Random(1));
    Collections.shuffle(edgeRows, new Random(1));
    FilterFunction<Row> failsLateOnce =
        row -> {
          if (TaskContext.get().attemptNumber() == 0 && row.getString(0).startsWith("n1")) {
            throw new IllegalStateException("a lost task");
          }
          return true;
        };
    Preprocess scattered =
        Preprocess.with(Fixtures.spark(50))
            .nodes("n", nodes().repartition(7), RandomTablesTest::nodeOptions)
            .edges(
                "n:e:n",
                edges().repartition(3).filter(failsLateOnce),
                e -> e.missingNodes(MissingNodes.ADD));
    assertThat(arrays(scattered, "scattered")).isEqualTo(expected);

    Path text = temp.resolve("edges [1].csv");
    Files.writeString(
        text, edgeRows.stream().map(e -> e.mkString(",")).collect(Collectors.joining("\r\n")));
    nodes().repartition(3).write().parquet(temp.resolve("nodes").toString());
    Preprocess files =
        Preprocess.with(Fixtures.spark(50))
            .nodes("n", FileTable.at(temp + "/nodes"), RandomTablesTest::nodeOptions)
            .edges(
                "n:e:n",
                FileTable.at(text.toString()).header(false),
                e -> e.missingNodes(MissingNodes.ADD));
    assertThat(arrays(files, "files")).isEqualTo(expected);
  }

  private Map<String, String> arrays(Preprocess job, String name) throws IOException {
    Map<String, String> contents = new HashMap<>();
    try (Stream<Path> files =
        Files.list(
            Fixtures.verified(job.writeTo(temp.resolve(name))).indptr().file().getParent())) {
      for (Path file : files.filter(f -> f.toString().matches(".*\\.(npy|pt|jsonl)")).toList()) {
        contents.put(
            file.getFileName().toString(), new BigInteger(Files.readAllBytes(file)).toString(16));
      }
    }
    return contents;
  }

  @Test
  void aSplitFollowsItsSharesAndSeedAndIgnoresOtherNodes() {
    long[] test = testSeeds(4000, 0);
    assertThat(test.length).isBetween(340, 460);
    assertThat(testSeeds(8000, 0)).startsWith(test);
    assertThat(testSeeds(4000, 1)).isNotEqualTo(test);
  }

  private long[] testSeeds(int nodes, long seed) {
    Dataset<Row> loops = Fixtures.spark().range(nodes).selectExpr("id", "id");
    Preprocess job = Preprocess.with(Fixtures.spark()).edges("n:e:n", loops, e -> e);
    GraphDataset data = job.split(0.5, 0, 0.1).seed(seed).overwrite().writeTo(temp).open();
    Map<Split, SeedSet> sets = data.tasks().get(0).sets();
    assertThat(sets.get(Split.VALIDATION).seeds().rows()).isZero();
    assertThat(sets.get(Split.TEST).labels()).isEmpty();
    return longs(sets.get(Split.TEST).seeds());
  }
}
