package io.graphfeed.cli.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Negatives;
import io.graphfeed.loader.Sampler;
import io.graphfeed.preprocess.Feature;
import io.graphfeed.preprocess.Preprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The batches table against the loader. */
class BatchesTableTest extends ShopTables {
  @Test
  void walksAddTheirVisitCounts() {
    Dataset<Row> table =
        table("batches", "walks=4", "walk-length=3", "fanout=2", "features=float64");
    assertThat(table.columns()).contains("visit_counts_0");
    Sampler walks = Sampler.randomWalks(4, 3, 2);
    assertBatches(table, Loader.on(data).train().sample(walks).features("float64"), 1, 0);
  }

  @Test
  void batchesAreTheLoadersForAnyPartitionCount() {
    LoaderBuilder links =
        Loader.on(data)
            .task("links")
            .sample(Sampler.neighbor(3, 2).fanout(BUYS, 4, 1).fanout(KNOWS, 0, 2).temporal())
            .asOf(30)
            .negatives(Negatives.uniform(2))
            .batchSize(8)
            .shuffle(false)
            .seed(5)
            .features("uint8", "float16", "bool")
            .edgeFeatures("price");
    for (int partitions : new int[] {1, 9}) {
      Dataset<Row> table =
          table(
              "batches",
              "task=links",
              "fanout=3,2",
              "type-fanout.1=" + BUYS + "=4,1",
              "type-fanout.2=" + KNOWS + "=0,2",
              "as_of=30",
              "negatives=2",
              "Batch_Size=8",
              "shuffle=false",
              "replace=false",
              "seed=5",
              "features=uint8,float16,bool",
              "edge-features=price",
              "epochs=2",
              "start-batch=2",
              "partitions=" + partitions);
      assertBatches(table, links, 2, 2);
      assertThat(table.count()).isEqualTo(2 * links.batchesPerEpoch() - 2);
      try (Loader loader = links.build()) {
        assertThat(List.of(table.columns()).subList(2, table.columns().length))
            .containsExactlyElementsOf(loader.epoch(0).iterator().next().tensors().keySet());
      }
    }
    Dataset<Row> labelled =
        table(
            "batches",
            "fanout=2",
            "batch-size=32",
            "layer-dependency=true",
            "features=float64",
            "num-cpu-cached-features=50");
    assertBatches(
        labelled,
        Loader.on(data)
            .train()
            .batchSize(32)
            .sample(Sampler.layerNeighbor(2).layerDependency())
            .features("float64"),
        1,
        0);
  }

  @Test
  void theLoadersAdviceNamesAKey() {
    assertThatThrownBy(() -> table("batches", "edge_features=price", "no_shuffle=true"))
        .hasMessageEndingWith(": per_edge_type");
  }

  @Test
  void aRemoteFileOfSeedsIsReadWithTheSessionsSettings() throws IOException {
    Files.writeString(folder.resolve("seeds.txt"), "0\n21\n42\n");
    spark.conf().set("fs.viewfs.mounttable.session.link./in", folder.toUri().toString());
    Dataset<Row> batches =
        table("batches", "seeds=viewfs://session/in/seeds.txt", "seed-type=user", "device=cpu");
    assertThat(batches.selectExpr("size(seeds)").first().getInt(0)).isEqualTo(3);
  }

  private static long workers() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("graphfeed-worker"))
        .count();
  }

  @Test
  @Timeout(300)
  void aLimitOrACancellationClosesTheLoader() throws InterruptedException {
    Dataset<Row> endless =
        table("batches", "epochs=2000000000", "partitions=1", "device=cpu").select("seeds");
    assertThat(endless.limit(3).collectAsList()).hasSize(3);
    assertThat(workers()).isZero();

    CompletableFuture<Long> job =
        CompletableFuture.supplyAsync(() -> endless.where("size(seeds) = 0").count());
    while (workers() == 0 && !job.isDone()) {
      Thread.sleep(10);
    }
    spark.sparkContext().cancelAllJobs();
    assertThatThrownBy(job::join).hasMessageContaining("cancelled");
    while (workers() > 0) {
      Thread.sleep(10);
    }
  }

  @Test
  void aRowPastSparksLimitIsAnErrorThatNamesItsColumn() {
    Path wide = folder.resolve("wide");
    Preprocess.with(spark)
        .edges(
            "n:e:n",
            rows(1, "0 as s", "0 as d", "array_repeat(1, 4096) as v"),
            edges -> edges.feature(Feature.of("v", "v").dtype(DType.UINT8)))
        .withoutDgl()
        .writeTo(wide);
    Dataset<Row> batches =
        read(wide, "batches", "fanout=270000", "replace=true", "edge-features=v", "device=cpu");
    assertThatThrownBy(batches::collectAsList)
        .hasMessageContainingAll("limit of 2 GiB", "'v_0', which takes 2.2 GiB");
    assertThat(batches.selectExpr("size(indices_0)").first().getInt(0)).isEqualTo(270_000);
  }
}
