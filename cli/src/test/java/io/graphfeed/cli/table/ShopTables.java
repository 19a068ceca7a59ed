package io.graphfeed.cli.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Tensor;
import io.graphfeed.preprocess.Feature;
import io.graphfeed.preprocess.Preprocess;
import io.graphfeed.preprocess.Splits;
import io.graphfeed.preprocess.TaskOptions;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A typed dataset, the frames that it was made from, and its tables. */
abstract class ShopTables {
  static final String ITEM = "it`em.s";
  static final String BUYS = "user:buys:" + ITEM;
  static final String LIKES = "user:likes:" + ITEM;
  static final String KNOWS = "user:knows:user";

  @TempDir static Path folder;
  static SparkSession spark;
  static Dataset<Row> users;
  static Dataset<Row> buys;
  static Dataset<Row> likes;
  static GraphDataset data;

  @BeforeAll
  static void preprocess() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
            // So that an id map has several files.
            .config("spark.graphfeed.taskRows", 200)
            .getOrCreate();
    users =
        rows(
            300,
            "if(id % 3 = 0, string(7 * id), concat('Zoë ', id)) as name",
            "array(id % 2, 1) as bits",
            "array(id % 256, 255) as bytes",
            "array(id % 100 - 50, -id % 7, 3) as small",
            "array(id % 64 / 4, -0.5d) as real",
            "if(id % 10 = 0, null, concat('class ', id % 4)) as y",
            "elt(int(id % 3) + 1, 'train', 'validation', 'test') as fold");
    String buyer = "if(id % 3 = 0, string(7 * (id % 300)), concat('Zoë ', id % 300)) as s";
    buys =
        rows(
            900,
            buyer,
            "if(id % 4 = 0, id % 18, 5) as d",
            "id / 2 as w",
            "id % 50 as t",
            "-id as p");
    likes = rows(60, buyer, "id % 20 as d");
    Dataset<Row> knows = rows(250, buyer, "string(21 * (id % 100)) as d");
    data =
        Preprocess.with(spark)
            .nodes(
                "user",
                users,
                nodes -> {
                  Stream.of(DType.values())
                      .forEach(dtype -> nodes.features(dtype.toString(), dtype, inputOf(dtype)));
                  return nodes
                      .id("name")
                      .features("ID", "real")
                      .task(TaskOptions.classification("kind", "y").split(Splits.byColumn("fold")))
                      .task(TaskOptions.regression("size", "real").split(Splits.byColumn("fold")));
                })
            .nodes(ITEM, 20)
            .edges(
                BUYS,
                buys,
                edges ->
                    edges
                        .weight("w")
                        .time("t")
                        .feature(Feature.of("price", "p").dtype(DType.INT32)))
            .edges(
                LIKES,
                likes,
                edges ->
                    edges
                        .reverse("liked_by")
                        .task(TaskOptions.linkPrediction("links").split(Splits.byRatio(1, 0, 0))))
            .edges(KNOWS, knows, edges -> edges)
            .split(0.8, 0.1, 0.1)
            .withoutDgl()
            .writeTo(folder.resolve("shop 1"))
            .open();
  }

  static Dataset<Row> rows(long count, String... columns) {
    return spark.range(0, count, 1, 1).selectExpr(columns);
  }

  private static String inputOf(DType dtype) {
    return dtype.isFloatingPoint()
        ? "real"
        : dtype == DType.BOOL ? "bits" : dtype == DType.UINT8 ? "bytes" : "small";
  }

  @AfterAll
  static void stop() {
    data.close();
    spark.stop();
  }

  static Dataset<Row> table(String table, String... options) {
    return read(data.directory(), table, options);
  }

  /** Each option is {@code key=value}. */
  static Dataset<Row> read(Path dataset, String table, String... options) {
    DataFrameReader reader = spark.read().format("graphfeed").option("table", table);
    Stream.of(options)
        .map(option -> option.split("=", 2))
        .forEach(pair -> reader.option(pair[0], pair[1]));
    return reader.load(dataset.toString());
  }

  static void assertBatches(
      Dataset<Row> table, LoaderBuilder options, int epochs, long firstBatch) {
    Iterator<Row> rows =
        table.collectAsList().stream()
            .sorted(
                Comparator.<Row>comparingInt(row -> row.getInt(0))
                    .thenComparingLong(row -> row.getLong(1)))
            .iterator();
    assertThat(rows).hasNext();
    List<String> columns = List.of(table.columns());
    try (Loader loader = options.build()) {
      for (int epoch = 0; epoch < epochs; epoch++) {
        for (Minibatch batch : loader.epoch(epoch).from(epoch == 0 ? firstBatch : 0)) {
          Row row = rows.next();
          assertThat(List.of(row.get(0), row.get(1))).isEqualTo(List.of(epoch, batch.number()));
          for (int column = 2; column < columns.size(); column++) {
            assertTensor(row, column, batch.tensors().get(columns.get(column)));
          }
        }
      }
    }
    assertThat(rows).isExhausted();
  }

  private static void assertTensor(Row row, int column, Tensor tensor) {
    StructField field = row.schema().fields()[column];
    assertThat(field.metadata().getString("dtype"))
        .as(field.name())
        .isEqualTo(tensor.dtype().toString());
    assertThat(field.metadata().getLongArray("row_shape"))
        .as(field.name())
        .isEqualTo(Arrays.stream(tensor.shape()).skip(1).toArray());
    float[] expected = tensor.toFloatArray();
    assertThat(
            row.getList(column).stream()
                .map(
                    value ->
                        value instanceof Boolean set
                            ? (set ? 1f : 0f)
                            : ((Number) value).floatValue())
                .toList())
        .as(field.name())
        .isEqualTo(IntStream.range(0, expected.length).mapToObj(i -> expected[i]).toList());
  }
}
