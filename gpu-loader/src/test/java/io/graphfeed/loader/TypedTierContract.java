package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the tiers must do for the features of several node and edge types, on each device. */
abstract class TypedTierContract {
  static final Sampler PER_TYPE = Sampler.neighbor(2, 2).perEdgeType().ignoringTime();
  static final Sampler TEMPORAL = Sampler.neighbor(2, 2).temporal();

  /** None, one row, less than a batch, and more than there are. */
  static final long[] SIZES = {0, 1, 40, 100_000};

  @TempDir Path directory;
  // One node type and one edge type have no rows.
  final TypedGraph graph = new RandomGraph(3, 4, 5).seeds(10).timed().build();
  GraphDataset data;

  /** An epoch's counts, with the rows that it listed, and how many of those differ. */
  record Run(LoaderStats stats, long listed, long distinct) {}

  abstract Device device();

  @BeforeEach
  void writeDataset() {
    graph.withFeature(halves("a", 7)).withFeature(halves("d", 1));
    graph.withFeature("b", "y", DType.UINT8, 131).withFeature(halves(graph.edgeType("r0"), 3));
    data = graph.write(directory);
  }

  private TestFeature halves(String type, int width) {
    boolean onEdges = TypedGraph.isEdgeType(type);
    int rows = onEdges ? graph.edges(type).size() : graph.nodeCount(type);
    String name = onEdges ? "f" : "y";
    byte[][] bits = TestFeature.of(type, name, DType.INT16, rows, width).rows();
    return new TestFeature(type, name, DType.BFLOAT16, width, bits);
  }

  @AfterEach
  void closeDataset() {
    data.close();
  }

  LoaderBuilder options(Sampler sampler) {
    return Loader.on(data)
        .device(device())
        .threads(2)
        .task("nodes")
        .batchSize(6)
        .sample(sampler)
        .features("x", "y")
        .edgeFeatures("e", "f")
        .prewarm(0);
  }

  Run run(LoaderBuilder options) {
    try (Loader loader = options.build()) {
      return run(loader);
    }
  }

  /** Checks every row of every feature. */
  Run run(Loader loader) {
    long listed = 0;
    Set<String> distinct = new HashSet<>();
    for (Minibatch batch : loader.epoch(0)) {
      for (String type : graph.nodeTypes.keySet()) {
        listed += check(type, batch.nodes(type), batch::feature, distinct);
      }
      for (String type : graph.edgeTypes.keySet()) {
        for (int hop = 0; hop < batch.hops(); hop++) {
          Block block = batch.block(hop, type);
          listed += check(type, block.edgeIds(), key -> block.feature(bare(key)), distinct);
        }
      }
    }
    return new Run(loader.stats(), listed, distinct.size());
  }

  private static String bare(String key) {
    return key.substring(key.indexOf('/') + 1);
  }

  private int check(
      String type,
      Tensor listed,
      java.util.function.Function<String, Tensor> fetched,
      Set<String> seen) {
    long[] rows = listed.toLongArray();
    Arrays.stream(rows).forEach(row -> seen.add(type + row));
    for (TestFeature feature : graph.features) {
      if (feature.type().equals(type) && feature.name().length() == 1) {
        Tensor tensor = fetched.apply(graph.key(feature));
        ByteBuffer bytes = ByteBuffer.allocateDirect((int) tensor.bytes());
        tensor.copyTo(0, bytes);
        assertThat(tensor.dtype()).isEqualTo(feature.dtype());
        assertThat(bytes.clear())
            .as(graph.key(feature))
            .isEqualTo(ByteBuffer.wrap(feature.bytesAt(rows)));
      }
    }
    return rows.length;
  }

  @ParameterizedTest
  @EnumSource
  void aRamCacheOfAnySizeGivesTheRightRows(CachePolicy policy) {
    for (Sampler sampler : List.of(PER_TYPE, TEMPORAL)) {
      data.close();
      data = GraphDataset.open(directory);
      List<Long> misses = new ArrayList<>();
      for (long size : SIZES) {
        Run run = run(options(sampler).cpuCache(CacheSize.rows(size)).cpuCachePolicy(policy));
        assertThat(run.stats.cpuCache().lookups()).isEqualTo(run.listed);
        assertThat(run.stats.cpuCache().misses()).isBetween(run.distinct, run.listed);
        misses.add(run.stats.cpuCache().misses());
      }
      assertThat(misses.get(2)).isStrictlyBetween(misses.get(3), misses.get(0));
      Run again = run(options(sampler).cpuCache(CacheSize.rows(SIZES[3])));
      assertThat(again.stats.cpuCache().misses()).isZero();
    }
  }

  @Test
  void aCacheGoesToTheTypesThatBatchesReach() {
    // With no edges sampled, batches have only seeds, which leaves nothing for the edges' features.
    LoaderBuilder options = options(Sampler.neighbor(0).perEdgeType().ignoringTime());
    long distinct = run(options).distinct;
    try (Loader loader = options.cpuCache(CacheSize.rows(2 * distinct)).build()) {
      long first = run(loader).stats.cpuCache().misses();
      assertThat(run(loader).stats.cpuCache().misses()).isEqualTo(first);
    }
  }

  @Test
  void everyGroupIsWarmed() {
    LoaderBuilder options = options(TEMPORAL).cpuCache(CacheSize.rows(SIZES[3])).maxBatches(1);
    assertThat(run(options.prewarm(300)).stats.cpuCache().missRate().orElseThrow())
        .isLessThan(0.05);
  }

  @ParameterizedTest
  @ValueSource(longs = {1_400, 6_000, 30_000})
  void oneBudgetInBytesServesAllGroups(long bytes) {
    CacheSize size = CacheSize.bytes(bytes);
    Run run = run(options(TEMPORAL).gpuCache(size).cpuCache(size).prewarm(4));
    assertThat(run.stats.cpuCache().misses()).isStrictlyBetween(0L, run.listed);
  }

  @Test
  void groupsCanBeInDifferentPlaces() {
    LoaderBuilder options =
        options(PER_TYPE).featureOn("b/y", Placement.DISK).featuresOn(Placement.CPU);
    Run run = run(options.cpuCache(CacheSize.rows(10)).gpuCache(CacheSize.rows(60)).prewarm(2));
    assertThat(run.stats.cpuCache().lookups()).isStrictlyBetween(0L, run.listed / 4);
  }

  @Test
  void loadersThatDifferInSamplerAndBatchSizeShareTheCaches() {
    CacheSize size = CacheSize.rows(200);
    try (Loader distinct = options(PER_TYPE).gpuCache(size).cpuCache(size).build();
        Loader repeating = options(TEMPORAL).batchSize(9).build()) {
      assertThat(repeating.plan())
          .contains("RAM cache of 200 rows", " of a, ")
          .isEqualTo(distinct.plan());
      List.of(distinct, repeating, distinct).parallelStream().distinct().forEach(this::run);
    }
  }

  @Test
  void aBatchWithNoSeedsFetchesNothing() {
    CacheSize size = CacheSize.rows(200);
    // Five batches leave the last of three ranks an empty one.
    try (Loader loader =
        options(TEMPORAL)
            .gpuCache(size)
            .cpuCache(size)
            .rank(2, 3)
            .remainder(Remainder.EMPTY)
            .build()) {
      assertThat(run(loader).listed).isPositive();
      List<Long> seeds = new ArrayList<>();
      loader.epoch(1).forEach(batch -> seeds.add(batch.seeds().rows()));
      assertThat(seeds).containsExactly(6L, 0L);
    }
  }
}
