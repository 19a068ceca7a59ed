package io.graphfeed.loader.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DatasetRuns;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.remote.CopySettings;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Epoch;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.NamedGraph;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.Seeds;
import io.graphfeed.loader.TestGraph;
import io.graphfeed.loader.spark.internal.DatasetRef;
import io.graphfeed.loader.spark.internal.OpenDatasets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SparkDatasetsTest {
  private static SparkSession spark;

  @TempDir Path temp;
  private Path stored;

  @BeforeAll
  static void start() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.codegen.wholeStage", false)
            .config("spark.hadoop." + WatchedStore.SETTING, WatchedStore.class.getName())
            // So that executors can find the store only through the driver's settings.
            .config("spark.hadoop.fs.watched.impl.disable.cache", true)
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @BeforeEach
  void configure() {
    stored = temp.resolve("a [1] %20 é");
    spark.conf().set(CopySettings.DIRECTORY, temp.resolve("copies").toString());
  }

  @AfterEach
  void reset() {
    OpenDatasets.closeAll();
    WatchedStore.reset();
  }

  private GraphDataset writeAndOpen(long seed) {
    TestGraph.random(seed, 300, 41).withFeature(12).withFeature(20).write(stored).close();
    return SparkDatasets.open(spark, WatchedStore.ROOT + stored);
  }

  private static LoaderBuilder options(GraphDataset data) {
    return Loader.on(data).device(Device.CPU).batchSize(8).sample(Sampler.neighbor(4, 4));
  }

  private static long checksum(Epoch epoch) {
    long[] sum = {0};
    epoch.forEach(batch -> sum[0] += batch.checksum());
    return sum[0];
  }

  private static long onExecutors(LoaderBuilder options, int epoch) {
    return SparkLoader.runEpoch(spark, options, epoch, 2, SparkDatasetsTest::checksum).stream()
        .reduce(0L, Long::sum);
  }

  @Test
  void theDriverCopiesNothingAndExecutorsCopyWhatTheJobUsesOnce() {
    try (GraphDataset data = writeAndOpen(1);
        GraphDataset local = SparkDatasets.open(spark, stored.toString());
        Loader expected = options(local).features("f20").build()) {
      LoaderBuilder options = options(data).features("f20").validate();
      assertThat(options.batchesPerEpoch()).isEqualTo(6);
      assertThat(WatchedStore.READ).isEmpty();
      assertThat(temp.resolve("copies")).doesNotExist();

      for (int epoch = 0; epoch < 3; epoch++) {
        assertThat(onExecutors(options, epoch)).isEqualTo(checksum(expected.epoch(epoch)));
        if (epoch == 1) {
          OpenDatasets.closeAll();
        }
      }
      assertThat(data.feature("f20").file()).startsWith(temp.resolve("copies"));
      assertThat(WatchedStore.READ)
          .containsOnlyKeys(
              "indptr.npy",
              "indices.npy",
              "feature-1.npy",
              "task-0-train-seeds.npy",
              "task-0-train-labels.npy")
          .allSatisfy(
              (name, bytes) ->
                  assertThat(local.indptr().file().resolveSibling(name)).hasSize(bytes));
    }
  }

  @Test
  void aNewLimitReachesAnExecutorThatHasTheDatasetOpen() {
    try (GraphDataset data = writeAndOpen(1)) {
      spark.conf().set(CopySettings.LIMIT, "1k");
      assertThatThrownBy(() -> onExecutors(options(data), 0)).hasMessageContaining("does not fit");
      spark.conf().unset(CopySettings.LIMIT);
      assertThat(SparkLoader.runEpoch(spark, options(data), 0, 1, Epoch::size)).containsExactly(6L);
    }
  }

  @Test
  @Timeout(120)
  void cancellingEndsBothTheTaskThatCopiesAndTheOneThatWaits() throws InterruptedException {
    Semaphore reads = new Semaphore(0);
    try (GraphDataset data = writeAndOpen(1)) {
      WatchedStore.faults =
          position -> {
            reads.release();
            return !new CountDownLatch(1).await(1, TimeUnit.HOURS);
          };
      Future<?> job = CompletableFuture.runAsync(() -> onExecutors(options(data), 0));
      reads.acquire();
      spark.sparkContext().cancelAllJobs();
      assertThatThrownBy(job::get).hasMessageContaining("cancelled");
      WatchedStore.reset();
      // Ranks need both of the slots.
      assertThat(SparkLoader.train(spark, options(data), 2, Rank::index)).containsExactly(0, 1);
    }
  }

  @Test
  void tasksShareOneDatasetWhichOutlivesItsReplacementWhileOneHasIt() {
    DatasetRef old = DatasetRef.of(spark, writeAndOpen(1));
    GraphDataset shared;
    try (DatasetRef.Lease first = old.lease()) {
      shared = first.dataset();
    }
    DatasetRef.Lease running = old.lease();
    assertThat(running.dataset()).isSameAs(shared);
    options(shared).features().build().close();

    GraphDataset fresh;
    try (DatasetRef.Lease next = DatasetRef.of(spark, writeAndOpen(2)).lease()) {
      fresh = next.dataset();
      OpenDatasets.closeAll();
      options(fresh).build().close();
    }
    assertThatThrownBy(options(fresh)::build).hasMessageContaining("closed");
    try (DatasetRef.Lease retry = old.lease()) {
      assertThat(retry.dataset().runId()).isEqualTo(old.runId());
    }
    OpenDatasets.closeAll();
    DatasetRuns.at(stored).keep(0);
    assertThatThrownBy(old::lease).hasMessageContaining("written again");

    options(shared).features().build().close();
    assertThatThrownBy(options(shared).features("f12")::build)
        .hasMessageContaining("written again");
    running.close();
    assertThatThrownBy(options(shared)::build).hasMessageContaining("closed");
  }

  @Test
  void sparkReadsIdMapsInTheStoreAndExecutorsCopyThem() throws IOException {
    NamedGraph.write(temp.resolve("plain")).close();
    Files.move(temp.resolve("plain"), stored);
    try (GraphDataset data = SparkDatasets.open(spark, WatchedStore.ROOT + stored)) {
      Seeds seeds =
          SparkSeeds.nodes(spark.sql("values ('u9'), ('007')").toDF("id"), "id")
              .type("user")
              .collect(data);
      LoaderBuilder options = options(data).seeds(seeds).shuffle(false).batchSize(1).validate();
      assertThat(temp.resolve("copies")).doesNotExist();
      EpochFunction<List<String>> ids =
          epoch -> {
            List<String> seen = new ArrayList<>();
            epoch.forEach(batch -> seen.add(batch.originalIds().get(0)));
            return seen;
          };
      assertThat(SparkLoader.runEpoch(spark, options, 0, 2, ids))
          .containsExactly(List.of("007"), List.of("u9"));
    }
  }
}
