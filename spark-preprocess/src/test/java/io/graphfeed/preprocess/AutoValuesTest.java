package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.graphfeed.dataset.GraphDataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Automatic features of one random table, in every kind of source, against {@link NaiveAuto}. */
class AutoValuesTest {
  private static final int ROWS = 700;
  private static final int PAST = 600;
  private static final List<String> WORDS = List.of("Red", "café", "a", "B52", "tall,", "(ship)");

  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path temp;
  private final Random random = new Random(1);
  private final Map<String, List<?>> columns = new LinkedHashMap<>();
  private final List<String> schema = new ArrayList<>();
  private final NaiveAuto naive = new NaiveAuto(PAST);

  private <T> List<T> column(String name, String type, double missing, IntFunction<T> value) {
    List<T> values =
        IntStream.range(0, ROWS)
            .mapToObj(row -> random.nextDouble() < missing ? null : value.apply(row))
            .toList();
    columns.put(name, values);
    schema.add(name + " " + type);
    return values;
  }

  private List<Double> doubles(int count) {
    return random.doubles(count, -5, 9).boxed().toList();
  }

  private List<String> drawn(int count, IntFunction<String> one) {
    return IntStream.range(0, count).mapToObj(one).toList();
  }

  private String skewed() {
    return "c" + (char) ('a' + (int) Math.min(25, -3 * Math.log(random.nextDouble())));
  }

  /**
   * The future has other values than the past, so fitting on it would show. JSON's keys are sorted.
   */
  private void generate() {
    column("id", "long", 0, row -> (long) row);
    column("t", "long", 0, row -> (long) row);
    column("y", "int", 0, row -> row % 2);
    naive.number(
        column("a_price", "double", 0.1, r -> random.nextGaussian() + (r < PAST ? 7 : 1e9)));
    naive.number(column("b_late", "int", 0, r -> r == PAST ? null : random.nextInt(50) - 9));
    naive.flag(column("c_paid", "boolean", 0.2, r -> random.nextBoolean()));
    naive.category(
        column("d_colour", "string", 0.05, r -> r < PAST || r % 2 == 0 ? skewed() : "new"));
    naive.category(
        column("e_store_id", "int", 0, r -> 1 + random.nextInt(4)).stream()
            .map(n -> "" + n)
            .toList());
    naive.time(
        column("f_seen", "timestamp", 0.1, r -> Instant.ofEpochSecond(random.nextInt())),
        365.2425,
        7,
        1);
    naive.time(
        column(
            "g_born", "timestamp", 0, r -> Instant.ofEpochSecond(86_400L * random.nextInt(9999))),
        365.2425,
        7);
    naive.vector(column("h_point", "array<double>", 0.1, r -> doubles(3)), 3);
    naive.summary(column("i_trace", "array<double>", 0, r -> doubles(r < ROWS - 1 ? 2 : 5)));
    naive.list(column("j_tags", "array<string>", 0.1, r -> drawn(r % 3, i -> skewed())));
    naive.text(
        column(
            "k_note",
            "string",
            0.1,
            r -> String.join(" ", drawn(7, i -> WORDS.get(random.nextInt(WORDS.size()))))),
        8);
  }

  private List<Object> row(int row, UnaryOperator<Object> convert) {
    return columns.values().stream().map(values -> convert.apply(values.get(row))).toList();
  }

  private <T> List<T> shuffled(Function<Integer, T> row) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, ROWS).boxed().toList());
    Collections.shuffle(order, random);
    return order.stream().map(row).toList();
  }

  private Dataset<Row> frame() {
    UnaryOperator<Object> typed = v -> v instanceof Instant time ? Timestamp.from(time) : v;
    return Fixtures.table(
        String.join(",", schema),
        shuffled(r -> RowFactory.create(row(r, typed).toArray())).toArray(Row[]::new));
  }

  private FileTable csv() {
    UnaryOperator<Object> cell = v -> v == null ? "\\N" : "\"" + v + "\"";
    List<String> lines =
        shuffled(r -> row(r, cell).stream().map(Object::toString).collect(Collectors.joining(",")));
    return Fixtures.csv(temp, String.join(",", columns.keySet()) + "\n" + String.join("\n", lines));
  }

  private FileTable json() throws IOException {
    List<String> lines =
        shuffled(
            r -> {
              Map<String, Object> object = new LinkedHashMap<>();
              columns.forEach(
                  (name, all) ->
                      object.put(name, all.get(r) instanceof Instant t ? "" + t : all.get(r)));
              object.values().removeIf(Objects::isNull);
              return JSON.valueToTree(object).toString();
            });
    return FileTable.at(Files.write(temp.resolve("table.jsonl"), lines).toString());
  }

  private static NodeOptions options(NodeOptions nodes) {
    return nodes
        .id("id")
        .time("t")
        .task(TaskOptions.classification("y", "y").split(Splits.byTime(PAST, PAST + 50)))
        .features(AutoFeatures.create().textWidth(8));
  }

  @Test
  void everySourceAndOrderGivesTheReferenceValuesAndTheSameBytes() throws IOException {
    generate();
    String parquet = temp.resolve("parquet").toString();
    frame().repartition(3).write().parquet(parquet);
    GraphDataset data =
        Fixtures.verified(
            Preprocess.with(Fixtures.spark(8000))
                .nodes("frame", frame(), AutoValuesTest::options)
                .nodes("parquet", FileTable.at(parquet), AutoValuesTest::options)
                .nodes("csv", csv(), AutoValuesTest::options)
                .nodes("json", json(), AutoValuesTest::options)
                .edges("csv:to:json", Fixtures.csv(temp, "src,dst\n1,2\n"), edges -> edges)
                .writeTo(temp.resolve("out")));
    double[] x = Fixtures.doubles(data.feature("frame/x"));
    double[] expected = NaiveAuto.byRow(naive.x);
    assertThat(x.length).isEqualTo(expected.length);
    for (int i = 0; i < x.length; i++) {
      assertThat(x[i]).as("column %d", i % naive.x.size()).isCloseTo(expected[i], within(1e-5));
    }
    for (String type : data.nodeTypes().keySet()) {
      assertThat(Arrays.mismatch(Fixtures.doubles(data.feature(type + "/x")), x))
          .as(type)
          .isEqualTo(-1);
      assertThat(Fixtures.doubles(data.feature(type + "/x_categories")))
          .isEqualTo(NaiveAuto.byRow(naive.categories));
      assertThat(data.categoryCounts()).containsEntry(type + "/x_categories", naive.counts);
    }
  }
}
