package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.Split;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Typed edges with attributes and held-out rows, against the same rules written with collections.
 */
class RandomEdgesTest {
  private static final List<String> RELATIONS = List.of("b", "a", "é");
  private static final List<Split> SPLITS = List.of(Split.values());

  private record Edge(
      int src, String relation, int dst, long time, int weight, int x, Split split, boolean added) {
    Edge reversed(String newRelation) {
      return new Edge(dst, newRelation, src, time, weight, x, split, true);
    }

    List<Object> pair() {
      return List.of(src, relation, dst);
    }

    List<Object> key() {
      return List.of(pair(), time);
    }
  }

  private static final Comparator<Edge> ORDER =
      Comparator.comparingInt(Edge::dst)
          .thenComparingLong(Edge::time)
          .thenComparingInt(Edge::src)
          .thenComparingInt(Edge::weight)
          .thenComparingInt(Edge::x)
          .thenComparing(Edge::split)
          .thenComparing(Edge::added);

  @TempDir Path temp;

  /** So few nodes and times that many edges are parallel. Node 3 is a hub. */
  private static List<Edge> generate(long seed, boolean timed) {
    Random random = new Random(seed);
    return IntStream.range(0, 500)
        .mapToObj(
            i ->
                new Edge(
                    random.nextInt(14),
                    RELATIONS.get(random.nextInt(3)),
                    i % 3 == 0 ? 3 : random.nextInt(14),
                    timed ? 16_777_216L * 1000 + random.nextInt(3) : 0,
                    random.nextInt(3),
                    random.nextInt(600) - 300,
                    SPLITS.get(Math.max(0, random.nextInt(14) - 11)),
                    false))
        .toList();
  }

  private static Dataset<Row> table(List<Edge> edges) {
    return Fixtures.table(
        "s int, d string, r string, t long, w int, x double, part string",
        edges.stream()
            .map(
                e ->
                    RowFactory.create(
                        e.src,
                        "" + e.dst,
                        e.relation,
                        e.time,
                        e.weight,
                        (double) e.x,
                        "" + e.split))
            .toArray(Row[]::new));
  }

  @ParameterizedTest
  @CsvSource({
    "1, PACKED, 300, none, false, false",
    "2, PACKED, 400, undirected, true, false",
    "3, PACKED, 500, relation, false, true",
    "4, PACKED, 300, undirected, true, true",
    "5, SQL, 2000, undirected, true, true",
    "6, PACKED, 4000000, relation, true, false"
  })
  void matchesTheReference(
      long seed, Strategy strategy, int taskRows, String reverses, boolean dedup, boolean timed) {
    List<Edge> rows = generate(seed, timed);
    Preprocess job = Preprocess.with(Fixtures.spark(taskRows)).strategy(strategy);
    job.edges(
        "n:*:n",
        table(rows),
        e -> {
          e.typeFrom("r").weight("w").feature(Feature.of("x", "x"));
          e.task(TaskOptions.linkPrediction("links").split(Splits.byColumn("part")));
          e = dedup ? e.dedup() : e;
          e = timed ? e.time("t") : e;
          return reverses.equals("none")
              ? e
              : reverses.equals("relation") ? e.reverse("*-by") : e.undirected();
        });
    Readback stored = new Readback(job.writeTo(temp));

    List<Edge> all = new ArrayList<>(rows);
    for (Edge row : rows) {
      if (reverses.equals("relation")) {
        all.add(row.reversed(row.relation + "-by"));
      } else if (reverses.equals("undirected") && row.src != row.dst) {
        all.add(row.reversed(row.relation));
      }
    }
    all.sort(ORDER);
    Stream<Edge> opposites =
        List.copyOf(all).stream()
            .filter(e -> e.split != Split.TRAIN && e.src != e.dst && !reverses.equals("undirected"))
            .map(e -> e.reversed(e.relation));
    Set<Object> seen = new HashSet<>();
    all.removeIf(edge -> dedup && timed && !seen.add(edge.pair()));
    Set<Object> heldOut =
        Stream.concat(all.stream().filter(e -> e.split != Split.TRAIN), opposites)
            .map(Edge::key)
            .collect(Collectors.toSet());
    assertThat(heldOut).isNotEmpty();
    assertThat(stored.data.edgeTypes()).hasSize(reverses.equals("relation") ? 6 : 3);
    for (String type : stored.data.edgeTypes().keySet()) {
      List<Edge> own = all.stream().filter(e -> type.equals("n:" + e.relation + ":n")).toList();
      Set<Object> pairs = new HashSet<>();
      assertThat(stored.edges(type))
          .isNotEmpty()
          .isEqualTo(
              own.stream()
                  .filter(e -> !heldOut.contains(e.key()) && (pairs.add(e.pair()) || !dedup))
                  .map(
                      e ->
                          e.src
                              + ">"
                              + e.dst
                              + " "
                              + e.weight
                              + " "
                              + e.x
                              + (timed ? " " + e.time : ""))
                  .toList());
      for (Split split : type.contains("-by") ? List.<Split>of() : SPLITS) {
        Stream<String> seeds =
            own.stream()
                .filter(e -> !e.added && e.split == split)
                .filter(e -> split != Split.TRAIN || !heldOut.contains(e.key()))
                .map(e -> e.src + ">" + e.dst + (timed ? "@" + e.time : ""));
        assertThat(stored.seeds("links", split, type))
            .isEqualTo((dedup ? seeds.distinct() : seeds).toList());
      }
    }
  }

  @Test
  void theBytesDoNotDependOnPartitionsStrategySessionOrTheOrderOfTypes() {
    Map<String, String> expected = typedJob(1, Strategy.PACKED, 4_000_000, false);
    assertThat(expected).containsKeys("graph.pt", "indices.npy").hasSizeGreaterThan(40);
    assertThat(typedJob(7, Strategy.SQL, 3000, true)).isEqualTo(expected);
    assertThat(typedJob(200, Strategy.PACKED, 3000, true)).isEqualTo(expected);
  }

  private Map<String, String> typedJob(int parts, Strategy strategy, int taskRows, boolean other) {
    SparkSession spark = Fixtures.spark(taskRows);
    spark.conf().set("spark.sql.ansi.enabled", other);
    spark.conf().set("spark.sql.session.timeZone", other ? "Asia/Kathmandu" : "UTC");
    Dataset<Row> edges = table(generate(7, true)).repartition(parts);
    Dataset<Row> plain =
        Fixtures.table(
                "s long, d string",
                IntStream.range(0, 90)
                    .mapToObj(i -> RowFactory.create(i % 17L, RandomTablesTest.ODD_IDS.get(i % 19)))
                    .toArray(Row[]::new))
            .repartition(Math.min(7, parts));
    Dataset<Row> users =
        spark
            .range(0, 15, 1, Math.min(7, parts))
            .selectExpr("id", "if(id = 4, null, 1e9 + id / 7) as a", "concat('c', id % 4) as y");
    Feature scaled =
        Feature.of("a", "a")
            .transform(Transform.imputeMean(), Transform.standardize())
            .fitOnTrain();
    List<Consumer<Preprocess>> tables =
        new ArrayList<>(
            List.of(
                job -> job.nodes("user", users, n -> n.feature(scaled).label("y")),
                job ->
                    job.edges(
                        "user:*:item",
                        edges,
                        e ->
                            e.typeFrom("r")
                                .undirected()
                                .time("t")
                                .feature(Feature.of("x", "x").transform(Transform.minMax()))
                                .task(TaskOptions.classification("kind", "w"))),
                job ->
                    job.edges(
                        "user:tags:word",
                        plain,
                        e -> e.undirected().missingNodes(MissingNodes.DROP))));
    if (other) {
      Collections.reverse(tables);
    }
    Preprocess job = Preprocess.with(spark).strategy(strategy).overwrite();
    tables.forEach(table -> table.accept(job));
    PreprocessResult result = job.writeTo(temp);
    assertThat(result.droppedEdges()).isEqualTo(10);
    Readback stored = new Readback(result);
    Map<String, String> arrays = stored.arrays();
    arrays.put("words", stored.ids("word").toString());
    return arrays;
  }
}
