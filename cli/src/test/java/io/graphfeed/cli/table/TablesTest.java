package io.graphfeed.cli.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.Sampler;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;

/** What the tables have in common: pruning, counts and errors. */
class TablesTest extends ShopTables {
  @Test
  void theEdgesTableHasNoHeldOutEdge() throws IOException {
    Path kept = Path.of("src/test/datasets/format-3").toAbsolutePath();
    Dataset<Row> edges = read(kept.resolve("dataset"), "edges", "type=user:buys:item");
    assertThat(edges.selectExpr("src_id", "dst_id", "timestamp", "stars[0]").collectAsList())
        .extracting(row -> row.mkString(","))
        .containsExactlyInAnyOrderElementsOf(
            Files.readAllLines(kept.resolve("buys.csv")).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .filter(row -> Integer.parseInt(row[3]) < 80)
                .map(row -> String.join(",", row[0], row[1], row[3], row[4]))
                .toList());
  }

  @Test
  void anUnselectedFeatureIsNotReadAndChangesNothingElse() throws IOException {
    Path copy = folder.resolve("damaged");
    try (Stream<Path> files = Files.walk(data.directory())) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(data.directory().relativize(file)));
      }
    }
    Path feature = copy.resolve(data.directory().relativize(data.feature("user/int64").file()));
    try (RandomAccessFile file = new RandomAccessFile(feature.toFile(), "rw")) {
      file.seek(file.length() - 1);
      file.write(9);
    }
    Dataset<Row> nodes = read(copy, "nodes", "type=user");
    assertThat(nodes.drop("int64").collectAsList()).hasSize(300);
    assertThatThrownBy(nodes::collectAsList)
        .hasMessageContainingAll(feature.toString(), "checksum");

    // A loader that named no feature would have no views by type, and its seeds in another order.
    Dataset<Row> batches =
        read(
            copy,
            "batches",
            "all-nodes=true",
            "fanout=2",
            "batch-size=99",
            "features=int64",
            "features-on=user/int64=disk");
    assertThat(batches.columns()).contains("user/nodes", "user/int64");
    assertBatches(
        batches.drop("user/int64"),
        Loader.on(data).allNodes().sample(Sampler.neighbor(2)).batchSize(99).features("int64"),
        1,
        0);
    assertThatThrownBy(batches::collectAsList)
        .hasMessageContainingAll(feature.toString(), "checksum");
  }

  @Test
  void countsAndSizesComeFromTheManifest() {
    Dataset<Row> edges = table("edges", "type=" + BUYS);
    assertThat(edges.selectExpr("count(*)", "count(DISTINCT 1)").first())
        .isEqualTo(RowFactory.create(900L, 1L));
    assertThat(edges.where("dst = 5").count()).isEqualTo(buys.where("d = 5").count());
    assertThat(
            edges.select("src").queryExecution().optimizedPlan().stats().sizeInBytes().longValue())
        .isEqualTo(900 * 16);
    assertThat(table("batches", "epochs=20000", "all-nodes=true", "batch-size=1").count())
        .isEqualTo(320 * 20_000L);
  }

  @Test
  void mistakesAreNamed() {
    Map.of(
            "node", "not 'node'; did you mean 'nodes'?",
            "nodes", "set the option 'type' to one of [" + ITEM + ", user]",
            "edges type=user:know:user", "did you mean 'user:knows:user'?",
            "nodes type=user task=links", "whose tasks are [kind, size]",
            "edges fanout=2", "the edges table has no option 'fanout'",
            "batches batchSize=2", "no option 'batchSize'; did you mean 'batch_size'?",
            "batches fanout=two", "'two' is not an int",
            "batches replace=yes", "'replace' is true or false, not 'yes'",
            "batches layerwise=true fanout=2", "layerwise conflicts with fanout",
            "batches ranks=2 rank=0", "set 'partitions'")
        .forEach(
            (line, message) -> {
              String[] words = line.split(" ", -1);
              assertThatThrownBy(() -> table(words[0], Arrays.copyOfRange(words, 1, words.length)))
                  .isInstanceOf(InvalidOptionException.class)
                  .hasMessageContaining(message);
            });
    DataFrameReader typed =
        spark.read().format("graphfeed").option("table", "nodes").option("type", "user");
    assertThatThrownBy(
            () -> typed.schema("id long").load(data.directory().toString()).collectAsList())
        .hasMessageContaining("no column 'id' of type bigint");
    assertThatThrownBy(
            () ->
                typed
                    .schema("label long not null")
                    .load(data.directory().toString())
                    .collectAsList())
        .hasMessageContaining("'label' of the nodes table may be null");
    for (String mode : List.of("error", "overwrite")) {
      assertThatThrownBy(
              () ->
                  users
                      .write()
                      .format("graphfeed")
                      .mode(mode)
                      .save(folder.resolve("new").toString()))
          .hasMessageContaining("read-only");
    }
  }
}
