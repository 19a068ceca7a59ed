package io.graphfeed.loader.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.codahale.metrics.MetricRegistry;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Epoch;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.NamedGraph;
import io.graphfeed.loader.Remainder;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.TestGraph;
import io.graphfeed.loader.spark.internal.DatasetRef;
import io.graphfeed.loader.spark.internal.RapidsMemoryCheck;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilled;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparkLoaderTest {
  private static SparkSession spark;

  @TempDir Path directory;

  @BeforeAll
  static void start() {
    spark =
        SparkSession.builder()
            .master("local[2,2]")
            .config("spark.plugins", GraphFeedPlugin.class.getName())
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  private LoaderBuilder options(long graphSeed) {
    GraphDataset data = TestGraph.random(graphSeed, 300, 41).withFeature(12).write(directory);
    return Loader.on(data)
        .device(Device.CPU)
        .batchSize(8)
        .sample(Sampler.neighbor(4, 4))
        .features("f12");
  }

  private static Map<Long, Long> checksums(Epoch epoch) {
    Map<Long, Long> byNumber = new HashMap<>();
    epoch.forEach(batch -> byNumber.put(batch.number(), batch.checksum()));
    return byNumber;
  }

  private static void assertIsWholeEpoch(List<Map<Long, Long>> shares, LoaderBuilder options) {
    try (Loader local = options.build()) {
      assertThat(shares.stream().flatMap(share -> share.entrySet().stream()).toList())
          .hasSize(6)
          .containsExactlyInAnyOrderElementsOf(checksums(local.epoch(2)).entrySet());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 9})
  void tasksMakeEachBatchOnce(int shares) {
    LoaderBuilder options = options(1);
    List<Map<Long, Long>> results =
        SparkLoader.runEpoch(spark, options, 2, shares, SparkLoaderTest::checksums);
    assertThat(results).hasSize(shares);
    assertIsWholeEpoch(results, options);
  }

  @Test
  void aRetriedTaskGetsTheSameBatches() {
    LoaderBuilder options = options(1);
    EpochFunction<Map<Long, Long>> failsOnce =
        epoch -> {
          if (TaskContext.get().attemptNumber() == 0) {
            throw new IllegalStateException("after batch " + epoch.iterator().next().number());
          }
          return checksums(epoch);
        };
    assertIsWholeEpoch(SparkLoader.runEpoch(spark, options, 2, 2, failsOnce), options);
  }

  @Test
  void executorsFollowTheDriversRunAndNeverAnother() {
    LoaderBuilder old = options(1);
    assertThat(SparkLoader.runEpoch(spark, old, 0, 2, Epoch::size)).containsExactly(3L, 3L);
    LoaderBuilder fresh = options(2);
    assertIsWholeEpoch(SparkLoader.runEpoch(spark, fresh, 2, 2, SparkLoaderTest::checksums), fresh);
    assertIsWholeEpoch(SparkLoader.runEpoch(spark, old, 2, 2, SparkLoaderTest::checksums), old);
  }

  private record Steps(int worldSize, int attempt, List<String> met, List<Map<Long, Long>> epochs)
      implements Serializable {}

  @Test
  void ranksTakeEqualStepsThroughSeveralEpochsAndRestartTogether() {
    LoaderBuilder options = options(1).maxBatches(5);
    List<Steps> ranks =
        SparkLoader.train(
            spark,
            options,
            2,
            rank -> {
              if (rank.index() == 1 && rank.attempt() == 0) {
                throw new IllegalStateException("lost");
              }
              return new Steps(
                  rank.worldSize(),
                  rank.attempt(),
                  rank.allGather("rank " + rank.index()),
                  List.of(checksums(rank.loader().epoch(0)), checksums(rank.loader().epoch(1))));
            });
    assertThat(ranks).hasSize(2);
    for (int rank = 0; rank < 2; rank++) {
      try (Loader local = options.rank(rank, 2).build()) {
        List<Map<Long, Long>> epochs =
            List.of(checksums(local.epoch(0)), checksums(local.epoch(1)));
        assertThat(epochs.get(1)).hasSize(3);
        assertThat(ranks.get(rank)).isEqualTo(new Steps(2, 1, List.of("rank 0", "rank 1"), epochs));
      }
    }
  }

  @Test
  void trainingSaysWhyItCannotRun() {
    LoaderBuilder options = options(1).maxBatches(5);
    assertThatThrownBy(() -> SparkLoader.train(spark, options, 3, Rank::index))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContainingAll("3 ranks", "runs 2 tasks");
    assertThatThrownBy(() -> SparkLoader.train(spark, options, 1, rank -> rank.loader().epoch(-1)))
        .isInstanceOf(GraphFeedException.class)
        .hasMessageEndingWith("an epoch number is 0 or more, not -1");
    options.remainder(Remainder.UNEVEN);
    assertThatThrownBy(() -> SparkLoader.train(spark, options, 2, Rank::index))
        .hasMessageContainingAll("equal steps", "uneven");
  }

  private static final StructType RESULTS = StructType.fromDDL("node long, scores array<float>");
  private static final AtomicInteger PREDICTED = new AtomicInteger();
  private static final AtomicInteger OPEN_MODELS = new AtomicInteger();

  private static final class NodeNumbers implements NodeModel {
    private static final long serialVersionUID = 1;

    @Override
    public void open(Loader loader) {
      OPEN_MODELS.incrementAndGet();
    }

    @Override
    public List<Row> predict(Minibatch batch) {
      assertThat(OPEN_MODELS).hasValue(1);
      PREDICTED.incrementAndGet();
      return LongStream.of(batch.seeds().toLongArray())
          .mapToObj(node -> RowFactory.create(node, new float[] {node, 0.5f}))
          .toList();
    }

    @Override
    public void close() {
      OPEN_MODELS.decrementAndGet();
    }
  }

  @Test
  void inferenceStreamsEachNodeOnceWithItsOriginalId() throws IOException {
    LoaderBuilder options =
        Loader.on(NamedGraph.write(directory))
            .device(Device.CPU)
            .allNodes()
            .batchSize(64)
            .remainder(Remainder.PAD)
            .sample(Sampler.neighbor(2));
    Dataset<Row> frame =
        SparkLoader.infer(spark, options, 3, RESULTS, new NodeNumbers()).coalesce(1);
    frame.first();
    assertThat(PREDICTED).hasValue(1);
    List<Row> expected = new ArrayList<>();
    for (long node = 0; node < NamedGraph.ITEMS + NamedGraph.USERS.size(); node++) {
      int user = (int) node - NamedGraph.ITEMS;
      String id = user < 0 ? Long.toString(node) : NamedGraph.USERS.get(user);
      expected.add(RowFactory.create(user < 0 ? "item" : "user", id, node, node + 0.5f));
    }
    assertThat(frame.selectExpr("type", "id", "node", "scores[0] + scores[1]").collectAsList())
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(OPEN_MODELS).hasValue(0);

    assertThatThrownBy(() -> SparkLoader.infer(spark, options, 1, RESULTS, b -> List.of()).first())
        .hasMessageContaining("0 rows for 64 seeds");
    StructType clash = StructType.fromDDL("ID int");
    assertThatThrownBy(() -> SparkLoader.infer(spark, options, 1, clash, new NodeNumbers()))
        .hasMessageContaining("cannot be called 'ID'");
  }

  private static MetricRegistry metrics() {
    String source = "plugin." + GraphFeedPlugin.class.getName();
    return SparkEnv.get().metricsSystem().getSourcesByName(source).head().metricRegistry();
  }

  private static long gauge(String name) {
    return ((Number) metrics().gauge(name).getValue()).longValue();
  }

  @Test
  void metricsFollowEachBatchAndOutlastItsTask() {
    LoaderBuilder options = options(1).cpuCache(CacheSize.rows(40));
    long batches = metrics().meter("batches").getCount();
    long nodes = metrics().meter("nodes").getCount();
    long misses = gauge("cpuCache.misses");
    EpochFunction<LoaderStats.Tier> watching =
        epoch -> {
          long reached = 0;
          for (Minibatch batch : epoch) {
            reached += batch.nodeCount();
            assertThat(metrics().meter("batches").getCount() - batches)
                .isEqualTo(batch.number() + 1);
            assertThat(metrics().meter("nodes").getCount() - nodes).isEqualTo(reached);
            assertThat(gauge("cpuCache.misses") - misses)
                .isEqualTo(epoch.loader().stats().cpuCache().misses());
          }
          return epoch.loader().stats().cpuCache();
        };
    LoaderStats.Tier cache = SparkLoader.runEpoch(spark, options, 0, 1, watching).get(0);
    assertThat(gauge("cpuCache.misses") - misses).isPositive().isEqualTo(cache.misses());
    assertThat(metrics().gauge("cpuCache.missRate").getValue())
        .isEqualTo((double) gauge("cpuCache.misses") / gauge("cpuCache.lookups"));
  }

  private static final Semaphore TASK_EVENTS = new Semaphore(0);

  /** What the executor holds for the dataset: on a GPU, its context and copies. */
  private static List<AutoCloseable> held(LoaderBuilder options) {
    try (DatasetRef.Lease lease = DatasetRef.of(spark, options.dataset()).lease();
        SharedResources.Lease shared = lease.dataset().resources().lease()) {
      return shared.all(AutoCloseable.class);
    }
  }

  @Test
  void tasksShareTheirCopiesUntilTheJobIsCancelled() throws InterruptedException {
    LoaderBuilder options = options(1).device(Device.AUTO).cpuCache(CacheSize.rows(40));
    SparkLoader.runEpoch(spark, options, 0, 1, SparkLoaderTest::checksums);
    List<AutoCloseable> copies = held(options);
    EpochFunction<Void> endless =
        epoch -> {
          TASK_EVENTS.release();
          while (true) {
            checksums(epoch);
          }
        };
    SparkListener ends =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            if (end.reason() instanceof TaskKilled) {
              TASK_EVENTS.release();
            }
          }
        };
    Future<?> job =
        CompletableFuture.runAsync(() -> SparkLoader.runEpoch(spark, options, 0, 2, endless));
    assertThat(TASK_EVENTS.tryAcquire(2, 5, TimeUnit.MINUTES)).isTrue();
    assertThat(held(options)).isNotEmpty().isEqualTo(copies);
    assertThat(workers()).isNotEmpty();

    spark.sparkContext().addSparkListener(ends);
    spark.sparkContext().cancelAllJobs();
    assertThatThrownBy(job::get).hasMessageContaining("cancelled");
    assertThat(TASK_EVENTS.tryAcquire(2, 5, TimeUnit.MINUTES)).isTrue();
    spark.sparkContext().removeSparkListener(ends);
    assertThat(workers()).isEmpty();
    assertThat(held(options)).isEmpty();
  }

  private static Set<Thread> workers() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("graphfeed-worker"))
        .collect(Collectors.toSet());
  }

  @Test
  void thePluginClosesTheDatasets() {
    LoaderBuilder options = options(1);
    SparkLoader.runEpoch(spark, options, 0, 1, Epoch::size);
    GraphDataset opened;
    try (DatasetRef.Lease lease = DatasetRef.of(spark, options.dataset()).lease()) {
      opened = lease.dataset();
    }
    new GraphFeedPlugin().executorPlugin().shutdown();
    assertThatThrownBy(opened.resources()::lease).hasMessageContaining("closed");
  }

  @ParameterizedTest
  @CsvSource({
    "sql.enabled=true, AUTO, refused",
    "sql.enabled=true, CPU, fine",
    "sql.mode=explainonly, CUDA, fine",
    "memory.gpu.pool=NONE, CUDA, warned",
    "memory.gpu.allocFraction=0.96, CUDA, refused",
    "memory.gpu.allocFraction=0.75, CUDA, warned",
    "memory.gpu.allocFraction=0.4, CUDA, fine"
  })
  void rapidsMustLeaveRoom(String setting, Device device, String verdict) {
    SparkConf conf = new SparkConf(false).set("spark.plugins", "a.B, com.nvidia.spark.SQLPlugin");
    int equals = setting.indexOf('=');
    conf.set("spark.rapids." + setting.substring(0, equals), setting.substring(equals + 1));
    LoaderBuilder options = options(1).device(device);
    if (verdict.equals("refused")) {
      assertThatThrownBy(() -> RapidsMemoryCheck.check(conf, options))
          .hasMessageContainingAll("gpu.allocFraction", "gpu.maxAllocFraction");
    } else {
      assertThat(RapidsMemoryCheck.warning(conf, options).isPresent())
          .isEqualTo(verdict.equals("warned"));
    }
  }
}
