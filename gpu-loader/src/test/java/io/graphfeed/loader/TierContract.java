package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphDataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the RAM cache and the disk must do, on each device. */
abstract class TierContract {
  static final int NODES = 600;
  static final int BATCH_SIZE = 12;
  static final int BATCHES = 10;
  static final int[] FANOUTS = {3, 3};

  /** None, one row, less than a batch, an eighth of the rows, and more than there are. */
  static final long[] SIZES = {0, 1, 20, NODES / 8, 10 * NODES};

  @TempDir Path directory;
  final TestGraph graph =
      TestGraph.random(7, NODES, BATCHES * BATCH_SIZE).withFeature(6).withFeature(131);
  final NaiveSampler reference = new NaiveSampler(graph, BATCH_SIZE, FANOUTS, 0);
  GraphDataset data;

  abstract Device device();

  @BeforeEach
  void writeDataset() {
    data = graph.write(directory);
  }

  @AfterEach
  void closeDataset() {
    data.close();
  }

  LoaderBuilder options() {
    return Loader.on(data)
        .device(device())
        .threads(3)
        .batchSize(BATCH_SIZE)
        .sample(Sampler.neighbor(FANOUTS))
        .features(graph.featureNames());
  }

  /** Checks every batch against the reference, and returns the epoch's counts. */
  LoaderStats run(Loader loader, int epoch) {
    LoaderStats before = loader.stats();
    loader.epoch(epoch).forEach(batch -> LoaderContract.assertMatches(batch, reference));
    return loader.stats().minus(before);
  }

  LoaderStats run(LoaderBuilder options) {
    try (Loader loader = options.build()) {
      return run(loader, 0);
    }
  }

  Stream<long[]> nodesOfEachBatch() {
    return IntStream.range(0, BATCHES).mapToObj(number -> reference.batch(0, number).get("nodes"));
  }

  long lookups() {
    return nodesOfEachBatch().mapToLong(nodes -> nodes.length).sum();
  }

  long distinctNodes() {
    return nodesOfEachBatch().flatMapToLong(Arrays::stream).distinct().count();
  }

  void reopen() {
    data.close();
    data = GraphDataset.open(directory);
  }

  @ParameterizedTest
  @EnumSource
  void everySizeGivesTheRightRowsAndLargerOnesMissLess(CachePolicy policy) {
    List<LoaderStats> stats =
        Arrays.stream(SIZES)
            .mapToObj(
                size ->
                    run(options().cpuCache(CacheSize.rows(size)).cpuCachePolicy(policy).prewarm(0)))
            .toList();
    assertThat(stats).extracting(one -> one.cpuCache().lookups()).containsOnly(lookups());
    List<Long> misses = stats.stream().map(one -> one.cpuCache().misses()).toList();
    assertThat(misses).startsWith(lookups()).endsWith(distinctNodes());
    assertThat(misses.get(3)).isStrictlyBetween(misses.get(4), misses.get(2));
    assertThat(stats).allMatch(one -> one.diskBytesRead() >= 137 * one.cpuCache().misses());
  }

  private LoaderBuilder onLargeGraph(GraphDataset large) {
    return Loader.on(large)
        .device(device())
        .batchSize(60)
        .sample(Sampler.neighbor(FANOUTS))
        .features("f400")
        .prewarm(2);
  }

  private static TestGraph largeGraph() {
    return TestGraph.random(3, 30_000, 1800).withFeature(400);
  }

  /** Checks every batch of the large graph, with a cache that has four partitions. */
  private LoaderStats runLarge(TestGraph large, Path folder, UnaryOperator<LoaderBuilder> change) {
    NaiveSampler naive = new NaiveSampler(large, 60, FANOUTS, 0);
    try (GraphDataset opened = GraphDataset.open(folder);
        Loader loader = change.apply(onLargeGraph(opened).cpuCache(CacheSize.rows(8200))).build()) {
      loader.epoch(0).forEach(batch -> LoaderContract.assertMatches(batch, naive));
      return loader.stats();
    }
  }

  @Test
  void threadsInDifferentPartitionsMissWhatOneThreadMisses(@TempDir Path folder) {
    TestGraph large = largeGraph();
    large.write(folder).close();
    for (CachePolicy policy : List.of(CachePolicy.LOOKAHEAD, CachePolicy.LRU)) {
      LoaderStats one =
          runLarge(large, folder, own -> own.cpuCachePolicy(policy).threads(1).prefetch(0));
      LoaderStats many =
          runLarge(large, folder, own -> own.cpuCachePolicy(policy).threads(6).prefetch(6));
      assertThat(many.cpuCache()).isEqualTo(one.cpuCache());
      assertThat(many.diskBytesRead()).isEqualTo(one.diskBytesRead());
    }
  }

  @Test
  void aLongWindowLetsOneRequestServeSeveralBatches(@TempDir Path folder) {
    TestGraph large = largeGraph();
    large.write(folder).close();
    LoaderStats blind = runLarge(large, folder, own -> own.lookahead(0));
    LoaderStats eight = runLarge(large, folder, own -> own.lookahead(8));
    LoaderStats byDefault = runLarge(large, folder, own -> own);
    assertThat(byDefault.cpuCache().lookups()).isEqualTo(blind.cpuCache().lookups());
    assertThat(byDefault.diskRequests())
        .isLessThan(eight.diskRequests())
        .isLessThan(blind.diskRequests() / 3);
  }

  @ParameterizedTest
  @EnumSource
  void aPrewarmedCacheHitsInTheFirstBatch(CachePolicy policy) {
    LoaderBuilder options =
        options().cpuCache(CacheSize.rows(NODES / 2)).cpuCachePolicy(policy).maxBatches(1);
    assertThat(run(options.prewarm(20)).cpuCache().missRate().orElseThrow()).isLessThan(0.5);
  }

  @Test
  void byDefaultLookaheadStartsWarmAndClassicPoliciesCold() {
    LoaderBuilder options = options().cpuCache(CacheSize.rows(NODES / 2)).maxBatches(1);
    assertThat(run(options).cpuCache().missRate().orElseThrow()).isLessThan(0.5);
    assertThat(run(options.cpuCachePolicy(CachePolicy.LRU)).cpuCache().missRate()).hasValue(1);
  }

  @Test
  void aLongerWindowMissesLess() {
    long[] misses = new long[3];
    for (int i = 0; i < misses.length; i++) {
      reopen();
      misses[i] =
          run(options().cpuCache(CacheSize.rows(100)).prewarm(0).lookahead(i * i))
              .cpuCache()
              .misses();
    }
    assertThat(misses[1]).isStrictlyBetween(misses[2], misses[0]);
  }

  @Test
  void loadersAtOnceReadEachRowOnceIntoOneCache() {
    LoaderBuilder options = options().cpuCache(CacheSize.rows(NODES)).prewarm(0);
    List<Loader> loaders =
        IntStream.range(0, 8).mapToObj(i -> options.share(i % 4, 4).build()).toList();
    assertThat(runAtOnce(loaders).cpuCache().misses()).isEqualTo(distinctNodes());
  }

  @ParameterizedTest
  @EnumSource(names = {"LOOKAHEAD", "CLOCK"})
  void loadersAtOnceCanEvictEachOthersRows(CachePolicy policy) {
    LoaderBuilder options = options().cpuCache(CacheSize.rows(150)).cpuCachePolicy(policy);
    List<Loader> loaders = IntStream.range(0, 6).mapToObj(i -> options.build()).toList();
    assertThat(runAtOnce(loaders).cpuCache().misses())
        .isStrictlyBetween(distinctNodes(), 6 * lookups());
  }

  LoaderStats runAtOnce(List<Loader> loaders) {
    return loaders.stream()
        .map(
            loader ->
                CompletableFuture.supplyAsync(
                    () -> {
                      try (loader) {
                        return run(loader, 0);
                      }
                    },
                    task -> new Thread(task).start()))
        .toList()
        .stream()
        .map(CompletableFuture::join)
        .reduce(LoaderStats.NONE, LoaderStats::plus);
  }

  @Test
  void aPausedOrClosedLoaderDoesNotHoldUpAnother() {
    LoaderBuilder options = options().cpuCache(CacheSize.rows(150));
    try (Loader paused = options.build();
        Loader other = options.build()) {
      Iterator<Minibatch> batches = paused.epoch(0).iterator();
      LoaderContract.assertMatches(batches.next(), reference);
      try (Loader leftEarly = options.build()) {
        leftEarly.epoch(5).iterator().next();
      }
      for (int epoch = 1; epoch < 4; epoch++) {
        assertThat(run(other, epoch).cpuCache().missRate().orElseThrow()).isLessThan(0.8);
      }
      batches.forEachRemaining(batch -> LoaderContract.assertMatches(batch, reference));
    }
  }

  @Test
  void oneBudgetInBytesHoldsBothFeaturesAndTheTables() {
    long bytes = 16 * NODES + 100 * (6 + 131 + 24);
    try (Loader loader = options().cpuCache(CacheSize.bytes(bytes + 160)).build()) {
      assertThat(loader.plan()).contains("RAM cache of 100 rows");
      assertThat(run(loader, 0).cpuCache().misses()).isLessThan(lookups());
    }
  }

  @Test
  void featuresOfDifferentTypesShareTheCaches() {
    graph.withFeature(20).featureTypes.putAll(Map.of("f6", DType.FLOAT16, "f20", DType.FLOAT32));
    data.close();
    data = graph.write(directory);
    try (Loader uncached = options().device(Device.CPU).build();
        Loader cached =
            options().gpuCache(CacheSize.bytes(15_000)).cpuCache(CacheSize.bytes(30_000)).build()) {
      Iterator<Minibatch> expected = uncached.epoch(0).iterator();
      for (Minibatch batch : cached.epoch(0)) {
        assertThat(batch.feature("f6").dtype()).isEqualTo(DType.FLOAT16);
        assertThat(batch.checksum()).isEqualTo(expected.next().checksum());
      }
      assertThat(cached.stats().cpuCache().misses()).isStrictlyBetween(0L, lookups());
    }
  }

  @Test
  void oneFeatureCanStayOnDiskAlone() {
    try (Loader loader = options().featureOn("f6", Placement.DISK).build()) {
      assertThat(loader.plan())
          .contains("features (3.5 KiB) read from disk", "features (76.8 KiB) ");
      assertThat(run(loader, 0).diskBytesRead()).isBetween(6 * lookups(), BATCHES * 4096L);
    }
  }

  @Test
  void waitsAddUpToNoMoreThanTheEpoch() {
    long start = System.nanoTime();
    LoaderStats.Waits waits = run(options().featuresOn(Placement.DISK).prefetch(0)).waits();
    List<Long> stages = List.of(waits.samplingNanos(), waits.diskNanos(), waits.copyNanos());
    assertThat(stages).allMatch(nanos -> nanos >= 0);
    assertThat(waits.diskNanos()).isPositive();
    assertThat(stages.stream().mapToLong(nanos -> nanos).sum())
        .isLessThan(System.nanoTime() - start);
  }

  @Test
  void aTruncatedFileFailsEveryLoaderOfTheCacheAndALaterOneStartsAfresh() throws IOException {
    LoaderBuilder options = options().cpuCache(CacheSize.rows(150));
    Path file = data.feature("f131").file();
    byte[] bytes = Files.readAllBytes(file);
    FileTime written = Files.getLastModifiedTime(file);
    try (Loader first = options.build();
        Loader second = options.build()) {
      Files.write(file, Arrays.copyOf(bytes, 5000));
      for (Loader loader : List.of(first, second)) {
        assertThatThrownBy(() -> run(loader, 0))
            .isInstanceOf(DatasetException.class)
            .hasMessageContainingAll(file.toString(), "changed");
      }
    }
    // As if the fault had been a passing one.
    Files.write(file, bytes);
    Files.setLastModifiedTime(file, written);
    assertThat(run(options).cpuCache().lookups()).isEqualTo(lookups());
  }

  @Test
  void checksumsCanBeSkipped() throws IOException {
    Path file = data.feature("f6").file();
    byte[] bytes = Files.readAllBytes(file);
    bytes[4000] = '!';
    Files.write(file, bytes);
    LoaderBuilder options = options().featuresOn(Placement.DISK);
    assertThatThrownBy(options::build).hasMessageContaining("checksum");
    assertThat(run(options.verifyFiles(false)).cpuCache().misses()).isEqualTo(lookups());
  }
}
