package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.Split;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random tables with keys, against maps and loops that follow the reference's rules. */
class RandomDatabasesTest {
  // Joined by a bare comma, or quoted naively, some pairs of these would run together.
  private static final List<String> PARTS =
      List.of("a", "a,a", "\"a", "a\"", "\"a,a\"", ",", "7", "07", "é");
  private static final long OFFSET = -3;

  private record Shop(long id, long opened) {}

  private record Order(String till, String slip, Long shop) {
    String id() {
      return quoted(till) + "," + quoted(slip);
    }
  }

  /** It has no key. */
  private record Line(String till, String slip, Long from, Long to, int amount) {}

  private record Clerk(String id, String boss, Long shop) {}

  private record Visit(String clerk, long shop, long time) {}

  @TempDir Path temp;
  private final List<Shop> shops = new ArrayList<>();
  private final List<Order> orders = new ArrayList<>();
  private final List<Line> lines = new ArrayList<>();
  private final List<Clerk> clerks = new ArrayList<>();
  private final List<Visit> visits = new ArrayList<>();
  private Random random;
  private Long cut;
  private int runs;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theGraphFollowsTheKeysInAnyOrder(int seed) {
    random = new Random(seed);
    cut = seed == 2 ? null : Long.valueOf(40 + random.nextInt(30));
    generate();
    Readback small = build(200, 3, Strategy.PACKED);
    check(small);
    assertThat(build(100_000, 1, seed == 1 ? Strategy.SQL : Strategy.PACKED).arrays())
        .isEqualTo(small.arrays());
  }

  private void generate() {
    for (long id = 0; id < 30; id++) {
      shops.add(new Shop(id, random.nextInt(100)));
    }
    for (String till : PARTS) {
      PARTS.stream()
          .filter(slip -> random.nextInt(8) > 0)
          .forEach(slip -> orders.add(new Order(till, slip, shop())));
    }
    while (lines.size() < 150) {
      lines.add(
          !lines.isEmpty() && random.nextInt(3) == 0
              ? any(lines)
              : new Line(orNull(any(PARTS)), any(PARTS), shop(), shop(), random.nextInt(3)));
    }
    for (int id = 0; id < 20; id++) {
      clerks.add(new Clerk("c" + id, orNull("c" + random.nextInt(22)), shop()));
    }
    for (int i = 0; i < 60; i++) {
      visits.add(new Visit(any(clerks).id, any(shops).id, random.nextInt(100)));
    }
  }

  /** It may be null, or name no shop. */
  private Long shop() {
    return orNull((long) random.nextInt(32));
  }

  private <T> T orNull(T value) {
    return random.nextInt(12) == 0 ? null : value;
  }

  private <T> T any(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }

  private static String quoted(String part) {
    return part.matches("[^\",]*") ? part : "\"" + part.replace("\"", "\"\"") + "\"";
  }

  private <T> Dataset<Row> table(
      SparkSession spark, int parts, String schema, List<T> rows, Function<T, Row> toRow) {
    List<Row> shuffled = new ArrayList<>(rows.stream().map(toRow).toList());
    Collections.shuffle(shuffled, random);
    return spark.createDataFrame(
        JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(shuffled, parts),
        StructType.fromDDL(schema));
  }

  private Readback build(int taskRows, int parts, Strategy strategy) {
    SparkSession spark = Fixtures.spark(taskRows);
    Dataset<Row> shopTable =
        table(spark, parts, "id long, opened long", shops, s -> RowFactory.create(s.id, s.opened));
    Dataset<Row> orderTable =
        table(
            spark,
            parts,
            "till string, slip string, shop long",
            orders,
            o -> RowFactory.create(o.till, o.slip, o.shop));
    Dataset<Row> lineTable =
        table(
            spark,
            parts,
            "till string, slip string, a long, b long, amount int",
            lines,
            l -> RowFactory.create(l.till, l.slip, l.from, l.to, l.amount));
    Dataset<Row> clerkTable =
        table(
            spark,
            parts,
            "id string, boss string, shop long",
            clerks,
            c -> RowFactory.create(c.id, c.boss, c.shop));
    Dataset<Row> visitTable =
        table(
            spark,
            parts,
            "clerk string, shop long, time long",
            visits,
            v -> RowFactory.create(v.clerk, v.shop, v.time));
    Preprocess job =
        Preprocess.with(spark)
            .strategy(strategy)
            .withoutDgl()
            // This table has no times, and must not bring back a shop that the other's cut removes.
            .nodes("shop", shopTable, n -> n.features("copy", "opened"))
            .nodes("shop", shopTable, n -> n.time("opened"))
            .nodes(
                "order",
                orderTable,
                n ->
                    n.id("till", "slip")
                        .references("shop", "shop")
                        .timeFrom("shop")
                        .timeOffset("" + OFFSET)
                        .missingNodes(MissingNodes.DROP))
            .nodes(
                "line",
                lineTable.withColumn("b", lineTable.col("b").cast("double")),
                n ->
                    n.references("till,slip", "order")
                        .references("a", "shop")
                        .references("b", "shop")
                        .timeFrom("till,slip")
                        .features("amount", "amount")
                        .task(TaskOptions.seeds("late").split(Splits.byTime("20", "30")))
                        .task(TaskOptions.seeds("any"))
                        .missingNodes(MissingNodes.DROP))
            .nodes(
                "clerk",
                clerkTable,
                n ->
                    n.references("boss", "clerk")
                        .references("shop", "shop")
                        .missingNodes(MissingNodes.DROP))
            .edges("clerk:visits:shop", visitTable, e -> e.time("time"));
    return new Readback(
        (cut == null ? job : job.cutAt(cut.toString())).writeTo(temp.resolve("out" + runs++)));
  }

  private boolean stays(Long time) {
    return time != null && (cut == null || time <= cut);
  }

  private void check(Readback graph) {
    Map<String, Long> shopTimes = new HashMap<>();
    shops.forEach(shop -> shopTimes.put("" + shop.id, shop.opened));
    Map<String, Long> orderTimes = new HashMap<>();
    orders.stream()
        .filter(order -> shopTimes.containsKey("" + order.shop))
        .forEach(order -> orderTimes.put(order.id(), shopTimes.get("" + order.shop) + OFFSET));
    shopTimes.values().removeIf(time -> !stays(time));
    orderTimes.values().removeIf(time -> !stays(time));
    assertThat(values(graph, "shop", "timestamp")).isEqualTo(shopTimes);
    assertThat(values(graph, "shop", "copy")).isEqualTo(shopTimes);
    assertThat(values(graph, "order", "timestamp")).isEqualTo(orderTimes);

    Set<String> clerkIds = clerks.stream().map(Clerk::id).collect(Collectors.toSet());
    assertThat(parents(graph, "order", "shop", "shop"))
        .isEqualTo(
            links(
                orders.stream().filter(o -> orderTimes.containsKey(o.id())),
                Order::id,
                Order::shop,
                shopTimes.keySet()));
    assertThat(parents(graph, "clerk", "boss", "clerk"))
        .isEqualTo(links(clerks.stream(), Clerk::id, Clerk::boss, clerkIds));
    assertThat(parents(graph, "clerk", "shop", "shop"))
        .isEqualTo(links(clerks.stream(), Clerk::id, Clerk::shop, shopTimes.keySet()));
    assertThat(graph.edges("clerk:visits:shop"))
        .containsExactlyInAnyOrderElementsOf(
            visits.stream()
                .filter(visit -> stays(visit.time) && shopTimes.containsKey("" + visit.shop))
                .map(visit -> visit.clerk + ">" + visit.shop + " " + visit.time)
                .toList());
    checkLines(graph, shopTimes.keySet(), orderTimes);
  }

  /** Lines have no ids of their own, so each is compared as all that is known of it. */
  private void checkLines(Readback graph, Set<String> shopIds, Map<String, Long> orderTimes) {
    List<List<Object>> expected = new ArrayList<>();
    for (Line line : lines) {
      String order = line.till == null ? null : new Order(line.till, line.slip, null).id();
      if (orderTimes.containsKey(order)) {
        String from = shopIds.contains("" + line.from) ? "" + line.from : null;
        String to = shopIds.contains("" + line.to) ? "" + line.to : null;
        expected.add(Arrays.asList(order, from, to, (long) line.amount, orderTimes.get(order)));
      }
    }
    Map<String, Long> times = values(graph, "line", "timestamp");
    List<Map<String, ?>> known =
        List.of(
            parents(graph, "line", "till_slip", "order"),
            parents(graph, "line", "a", "shop"),
            parents(graph, "line", "b", "shop"),
            values(graph, "line", "amount"),
            times);
    assertThat(Set.copyOf(expected)).hasSizeBetween(10, expected.size() - 1);
    assertThat(graph.ids("line"))
        .<List<Object>>map(id -> known.stream().<Object>map(map -> map.get(id)).toList())
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(graph.seeds("late", Split.TEST, "line"))
        .containsExactlyInAnyOrderElementsOf(
            times.keySet().stream()
                .filter(id -> times.get(id) >= 30)
                .map(id -> id + "@" + times.get(id))
                .toList());
    assertThat(graph.seeds("any", Split.TRAIN, "line"))
        .hasSizeBetween(expected.size() / 2, expected.size() - 1);
  }

  private static <T> Map<String, String> links(
      Stream<T> rows, Function<T, String> id, Function<T, Object> parent, Set<String> parents) {
    return rows.filter(row -> parents.contains("" + parent.apply(row)))
        .collect(Collectors.toMap(id, row -> "" + parent.apply(row)));
  }

  private static Map<String, Long> values(Readback graph, String type, String feature) {
    List<String> ids = graph.ids(type);
    List<String> values = graph.feature(type, feature);
    return IntStream.range(0, ids.size())
        .boxed()
        .collect(Collectors.toMap(ids::get, row -> Long.valueOf(values.get(row))));
  }

  /** Each child's parent, which the reverse edges must agree with. */
  private static Map<String, String> parents(
      Readback graph, String child, String column, String parent) {
    Map<String, String> forward = pairs(graph.edges(child + ":f2p_" + column + ":" + parent), 0);
    assertThat(pairs(graph.edges(parent + ":rev_f2p_" + column + ":" + child), 1))
        .isEqualTo(forward);
    return forward;
  }

  private static Map<String, String> pairs(List<String> edges, int child) {
    return edges.stream()
        .map(edge -> edge.split(">", -1))
        .collect(Collectors.toMap(ends -> ends[child], ends -> ends[1 - child]));
  }
}
