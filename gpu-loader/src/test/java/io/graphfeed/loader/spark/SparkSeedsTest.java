package io.graphfeed.loader.spark;

import static io.graphfeed.loader.NamedGraph.LIKES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.LayerOutput;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.NamedGraph;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.Seeds;
import io.graphfeed.loader.TypedGraph;
import io.graphfeed.loader.spark.internal.IdMapFrames;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkSeedsTest {
  private static SparkSession spark;
  private static GraphDataset data;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    NamedGraph.write(directory.resolve("plain")).close();
    data =
        GraphDataset.open(Files.move(directory.resolve("plain"), directory.resolve("a [1] %20")));
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.sql.shuffle.partitions", 3)
            .config("spark.sql.codegen.wholeStage", false)
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  private static Dataset<Row> table(String rows, String... columns) {
    return spark.sql("values " + rows).toDF(columns);
  }

  private static LoaderBuilder options(Seeds seeds) {
    return Loader.on(data)
        .device(Device.CPU)
        .sample(Sampler.neighbor(2))
        .seeds(seeds)
        .shuffle(false);
  }

  @Test
  void nodesAreSortedWhateverThePartitionsAndReachTheExecutors() {
    Dataset<Row> users =
        table("('u9', 1), ('007', 5), ('7', 2), ('007', 3), ('007', 3)", "user.`id", "y");
    for (Dataset<Row> frame : List.of(users.coalesce(1), users.repartition(4))) {
      Seeds seeds = SparkSeeds.nodes(frame, "user.`id").type("user").label("y").collect(data);
      List<List<String>> shares =
          SparkLoader.runEpoch(
              spark,
              options(seeds).batchSize(1),
              0,
              2,
              epoch -> {
                List<String> seen = new ArrayList<>();
                epoch.forEach(b -> seen.add(b.originalIds().get(0) + b.labels().toLongArray()[0]));
                return seen;
              });
      assertThat(shares).containsExactly(List.of("72", "0073", "u91"), List.of("0073", "0075"));
    }
  }

  @Test
  void recordsComeBackFromTasksUnderKryo() {
    record Steps(List<Long> batches) implements Serializable {}
    LoaderBuilder options =
        Loader.on(data).device(Device.CPU).allNodes().sample(Sampler.neighbor(2));
    assertThat(
            SparkLoader.runEpoch(
                spark, options, 0, 1, epoch -> new Steps(List.of(epoch.totalSize()))))
        .containsExactly(new Steps(List.of(1L)));
    assertThat(
            SparkLoader.train(
                spark, options, 1, rank -> new Steps(List.of(rank.loader().epoch(0).totalSize()))))
        .containsExactly(new Steps(List.of(1L)));
  }

  @Test
  void aLostIdMapIsAnErrorInASessionThatIgnoresMissingFiles(@TempDir Path directory)
      throws IOException {
    SparkSession lenient = spark.newSession();
    lenient.conf().set("spark.sql.files.ignoreMissingFiles", true);
    try (GraphDataset own = NamedGraph.write(directory)) {
      Dataset<Row> ids = IdMapFrames.read(lenient, own, "user");
      Path file = own.idMapFiles("user").get(0);
      Files.delete(file);
      assertThatThrownBy(ids::collectAsList).hasStackTraceContaining(file.getFileName().toString());
    }
  }

  @Test
  void edgesEqualTheSameSeedsFromLists() {
    Dataset<Row> edges =
        table(
            "(4, '0', array('u8', '7'), 0.5D, 3), (0, 'NA', array('0', '0'), -2D, 1)",
            "item",
            "user",
            "others",
            "y",
            "t");
    SparkSeeds seeds = SparkSeeds.edges(edges, "item", "user").negatives("others").label("y");
    Seeds expected =
        Seeds.edgesByRow(new long[] {0, 4}, new long[] {6, 5})
            .negativesByRow(new long[][] {{5, 5}, {8, 0}})
            .labels(new float[][] {{-2}, {0.5f}})
            .times(1, 3);
    assertThat(seeds.time("t").collect(data, 12))
        .usingRecursiveComparison()
        .isEqualTo(expected.type(LIKES));
    refused(() -> seeds.collect(data, 11), "more than 1 seeds");
  }

  @Test
  void timesWithNoZoneAreUtcWhateverTheSessions(@TempDir Path directory) {
    TypedGraph graph = new TypedGraph().withNodes("n", 2);
    graph.timeUnit = TimeUnit.SECONDS;
    graph.withEdges("n:e:n", List.of(new TypedGraph.Edge(1, 0, 1, 86_400)));
    spark.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
    try (GraphDataset timed = graph.write(directory)) {
      Dataset<Row> row =
          table(
              "(0, date'1970-01-03', timestamp_ntz'1970-01-03', timestamp'1970-01-03 09:00:00')",
              "id",
              "day",
              "naive",
              "zoned");
      for (String column : List.of("day", "naive", "zoned")) {
        Seeds seeds = SparkSeeds.nodes(row, "id").time(column).collect(timed);
        try (Loader loader = Loader.on(timed).seeds(seeds).device(Device.CPU).build()) {
          assertThat(loader.epoch(0).iterator().next().seedTimes().toLongArray())
              .as(column)
              .containsExactly(2 * 86_400);
        }
      }
    } finally {
      spark.conf().unset("spark.sql.session.timeZone");
    }
  }

  @Test
  void tooManySeedsAreRefusedWithoutReadingThemAll() {
    Dataset<Row> endless = spark.range(0, Long.MAX_VALUE, 1, 1000).toDF();
    refused(() -> SparkSeeds.nodes(endless, "id").type("item").collect(data, 1000), "is 1000 ids");
  }

  @Test
  void badSeedsAreExplained() {
    Dataset<Row> rows =
        table("(7, 1.5D, null, array(1)), (8, 1D, 1, array(1, 2))", "id", "real", "gap", "ragged");
    refused(() -> users(rows, "id").collect(data), "1 of the seeds' ids names", "such as '8';");
    refused(() -> users(rows, "gap").collect(data), "'gap' has a null");
    refused(() -> users(rows, "id").label("ragged").collect(data), "rows of 1 and of 2 values");
    refused(() -> users(rows, "real").collect(data), "'real' is double");
    refused(() -> users(rows, "id").time("real").collect(data), "a time is a date");
    refused(() -> users(rows, "idd").collect(data), "did you mean 'id'");
  }

  @Test
  void tasksFillOneOutputAndReadItAsAFeature(@TempDir Path directory) {
    LayerOutput output =
        LayerOutput.create(data, "user", directory.resolve("rows.npy"), DType.FLOAT32, 1);
    LoaderBuilder layer = Loader.on(data).device(Device.CPU).layerwise().batchSize(100);
    SparkLoader.runEpoch(
        spark,
        layer,
        0,
        3,
        epoch -> {
          epoch.forEach(batch -> output.write(batch, batch.seeds("user").rows().toFloatArray()));
          return 0;
        });
    List<Integer> checked =
        SparkLoader.runEpoch(
            spark,
            layer.attach("row", output),
            0,
            1,
            epoch -> {
              int users = 0;
              for (Minibatch batch : epoch) {
                float[] rows = batch.nodes("user").toFloatArray();
                assertThat(batch.feature("user/row").toFloatArray()).isEqualTo(rows);
                users += rows.length;
              }
              return users;
            });
    assertThat(checked).containsExactly(NamedGraph.USERS.size());
  }

  private static SparkSeeds users(Dataset<Row> frame, String column) {
    return SparkSeeds.nodes(frame, column).type("user");
  }

  private static void refused(Runnable call, String... words) {
    assertThatThrownBy(call::run)
        .isInstanceOf(GraphFeedException.class)
        .hasMessageContainingAll(words);
  }
}
