package io.graphfeed.loader.internal.placement;

import static io.graphfeed.loader.Placement.CPU;
import static io.graphfeed.loader.Placement.DISK;
import static io.graphfeed.loader.Placement.GPU;
import static io.graphfeed.loader.Placement.PINNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.TestGraph;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.FeatureGroups;
import io.graphfeed.loader.internal.plan.SamplingArrays;
import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.neighbor.NeighborSampling;
import io.graphfeed.loader.internal.seeds.SeedChoice;
import io.graphfeed.loader.internal.seeds.SeedOptions;
import io.graphfeed.loader.internal.seeds.SeedPlan;
import io.graphfeed.loader.internal.seeds.TimeRule;
import io.graphfeed.loader.internal.settings.SamplerOptions;
import io.graphfeed.loader.internal.shard.Sharding;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlacementPlannerTest {
  private static final long NARROW = 1000 * 100;
  private static final long WIDE = 1000 * 1000;

  private final TierOptions options = new TierOptions();
  private GraphDataset data;
  private SharedResources.Lease shared;
  private long graphBytes;

  @BeforeEach
  void writeDataset(@TempDir Path directory) {
    data = TestGraph.random(1, 1000, 10).withFeature(100).withFeature(1000).write(directory);
    shared = data.resources().lease();
    graphBytes = data.indptr().bytes() + data.indices().bytes();
  }

  @AfterEach
  void closeDataset() {
    shared.close();
    data.close();
  }

  private BatchRecipe recipe(String... names) {
    GraphTypes types = new GraphTypes(data);
    SeedOptions seeds = new SeedOptions();
    seeds.allNodes = true;
    seeds.batchSize = 8;
    SamplerOptions hops = new SamplerOptions();
    hops.fanouts = new int[] {2};
    SeedPlan items =
        new SeedPlan(types, SeedChoice.of(data, seeds, new Scope()), seeds, TimeRule.NONE, false);
    BatchPlan plan =
        new BatchPlan(
            items,
            new HopPlan(data, types, NeighborSampling.UNIFORM, hops, TimeRule.NONE, items),
            FeatureGroups.of(data, types, List.of(names), Map.of(), List.of(), false),
            false,
            null);
    return new BatchRecipe(plan, SamplingArrays.open(plan, shared, new Scope()));
  }

  private static PlacementPlan plan(
      BatchRecipe recipe,
      TierOptions options,
      SharedResources.Lease shared,
      RamBudget ram,
      GpuBudgets gpus) {
    return PlacementPlanner.plan(
        recipe, options, shared, ram, gpus, () -> fail("one group needs no traffic"));
  }

  private PlacementPlan onGpu(long gpuRoom, long ramRoom) {
    return plan(recipe("f100", "f1000"), options, shared, budget(ramRoom), oneGpu(0, gpuRoom));
  }

  private PlacementPlan onCpu(long ramRoom, String... features) {
    return plan(recipe(features), options, shared, budget(ramRoom), GpuBudgets.NONE);
  }

  private static GpuBudgets oneGpu(int ordinal, long bytes) {
    return new GpuBudgets(List.of(ordinal), List.of(bytes));
  }

  private static RamBudget budget(long bytes) {
    return new RamBudget(100 * WIDE, bytes, bytes, 1);
  }

  private static List<Placement> places(PlacementPlan plan) {
    return plan.features().stream().map(PlacementPlan.Placed::on).toList();
  }

  private static long bytesOn(PlacementPlan plan, Placement... places) {
    return List.of(plan.graph(), plan.features()).stream()
        .flatMap(List::stream)
        .filter(placed -> List.of(places).contains(placed.on()) && !placed.exceedsRam())
        .mapToLong(placed -> placed.array().bytes())
        .sum();
  }

  @Test
  void whatFitsNeedsNoCache() {
    PlacementPlan plan = onGpu(graphBytes + NARROW + WIDE, 0);
    assertThat(plan.graphOn()).isEqualTo(GPU);
    assertThat(places(plan)).containsExactly(GPU, GPU);
    assertThat(List.of(plan.caches().gpu(), plan.caches().ram(), plan.graphCache()))
        .noneMatch(PlacementPlan.Cache::exists);
  }

  @Test
  void eachFeatureTakesTheFastestPlaceWithRoomAndCachesTheRest() {
    PlacementPlan plan = onGpu(graphBytes + NARROW + 8000 + 200 * 1024, 16_000 + 500 * 1024);
    assertThat(places(plan)).containsExactly(GPU, DISK);
    assertThat(plan.caches().gpu().size()).isEqualTo(200);
    assertThat(plan.caches().ram().size()).isEqualTo(500);
  }

  @Test
  void automaticChoicesNeverExceedEitherRoom() {
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      shared.close();
      shared = data.resources().lease();
      long gpu = (long) Math.pow(10, 3.5 + 3 * random.nextDouble());
      long ram = (long) Math.pow(10, 3.5 + 3 * random.nextDouble());
      PlacementPlan plan = onGpu(gpu, ram);
      assertThat(bytesOn(plan, GPU) + plan.caches().gpu().bytes() + plan.graphCache().bytes())
          .isLessThanOrEqualTo(gpu);
      assertThat(bytesOn(plan, PINNED, CPU) + plan.caches().ram().bytes()).isLessThanOrEqualTo(ram);
    }
  }

  @Test
  void aGraphLargerThanRamIsSampledFromItsFile() {
    PlacementPlan plan = onGpu(graphBytes / 2, graphBytes / 2);
    assertThat(plan.graphOn()).isEqualTo(CPU);
    assertThat(plan.graph().get(1).exceedsRam()).isTrue();
  }

  @Test
  void aSecondLoaderFollowsTheFirstThoughTheRoomIsGone() {
    PlacementPlan first = onGpu(graphBytes + 5 * NARROW, WIDE / 2);
    assertThat(onGpu(0, WIDE / 2)).isEqualTo(first);
  }

  @Test
  void loadersOfOtherFeaturesShareTheRamBudget() {
    long budget = graphBytes + WIDE + NARROW / 2;
    assertThat(places(onCpu(budget, "f1000"))).containsExactly(CPU);
    PlacementPlan second = onCpu(budget, "f100");
    assertThat(places(second)).containsExactly(DISK);
    assertThat(second.caches().ram().bytes()).isBetween(NARROW / 3, NARROW / 2);
  }

  @Test
  void aLoaderThatStatesNoCacheSharesThoseThatExist() {
    options.gpuCache = CacheSize.rows(10);
    options.cpuCache = CacheSize.rows(20);
    options.cpuCachePolicy = CachePolicy.SIEVE;
    options.gpuGraphCache = 30L;
    PlacementPlan stated = onGpu(10 * WIDE, 10 * WIDE);
    options.gpuCache = options.cpuCache = null;
    options.cpuCachePolicy = null;
    options.gpuGraphCache = null;
    assertThat(onGpu(10 * WIDE, 10 * WIDE)).isEqualTo(stated);
  }

  @Test
  void anotherPolicyTakesTheRoomOfACacheOnlyOnceThatIsIdle() {
    long budget = graphBytes + WIDE / 2;
    long rows = onCpu(budget, "f1000").caches().ram().size();
    shared.keep();
    options.cpuCachePolicy = CachePolicy.LRU;
    assertThat(onCpu(budget, "f1000").caches().exist()).isFalse();
    shared.close();
    shared = data.resources().lease();
    assertThat(onCpu(budget, "f1000").caches().ram().size()).isEqualTo(rows).isPositive();
  }

  @Test
  void processesOnAHostDivideCachesButNotMappedFiles() {
    RamBudget quarter = new RamBudget(WIDE, graphBytes + 8 * NARROW, graphBytes + 9 * NARROW, 0.25);
    assertThat(
            plan(recipe("f1000"), options, shared, quarter, GpuBudgets.NONE).caches().ram().bytes())
        .isBetween(2 * NARROW - 1024, 2 * NARROW);
    assertThat(places(plan(recipe("f100"), options, shared, quarter, GpuBudgets.NONE)))
        .containsExactly(CPU);
  }

  @Test
  void pinnedArraysAreChargedOnceToAllGpusAndProcesses(@TempDir Path other) {
    shared.close();
    data.close();
    data = TestGraph.random(1, 2000, 10).withFeature(1000).write(other);
    shared = data.resources().lease();
    RamBudget eighth = new RamBudget(100 * WIDE, 3 * WIDE, 3 * WIDE, 0.125);
    options.graphOn = Placement.GPU;
    for (int gpu = 0; gpu < 3; gpu++) {
      assertThat(places(plan(recipe("f1000"), options, shared, eighth, oneGpu(gpu, 0))))
          .containsExactly(Placement.PINNED);
    }
  }

  @Test
  void aProcessesGpusDivideItsRamCache() {
    options.gpus = List.of(0, 1, 2);
    options.graphOn = Placement.GPU;
    List<GpuBudgets> cliques =
        List.of(new GpuBudgets(List.of(0, 1), List.of(0L, 0L)), oneGpu(2, 0));
    for (GpuBudgets gpus : cliques) {
      PlacementPlan plan = plan(recipe("f1000"), options, shared, budget(9 * NARROW), gpus);
      assertThat(plan.caches().ram().bytes()).isBetween(3 * NARROW - 1024, 3 * NARROW + 2048);
    }
  }

  @Test
  void pooledGpusHaveOnePlanAndEachACacheOfItsOwnRoom() {
    GpuBudgets unequal =
        new GpuBudgets(List.of(0, 1), List.of(graphBytes + 20 * NARROW, graphBytes + 2 * NARROW));
    PlacementPlan plan = plan(recipe("f1000"), options, shared, budget(10 * WIDE), unequal);
    assertThat(places(plan)).containsExactly(Placement.PINNED);
    assertThat(plan.caches().onGpus())
        .extracting(PlacementPlan.Cache::size)
        .containsExactly(1000L, (2 * NARROW - 8000) / 1024);
  }

  @Test
  void launchersSayHowManyProcessesShareTheHost() {
    assertThat(RamBudget.shareFrom(Map.of("LOCAL_WORLD_SIZE", "4"))).isEqualTo(0.25);
    assertThat(RamBudget.shareFrom(Map.of("OMPI_COMM_WORLD_LOCAL_SIZE", "2"))).isEqualTo(0.5);
    assertThat(RamBudget.shareFrom(Map.of("LOCAL_WORLD_SIZE", "0", "WORLD_SIZE", "8"))).isOne();
  }

  @Test
  void aRamCacheBeyondTheLimitIsRefused() {
    options.cpuCache = CacheSize.rows(1000);
    assertThatThrownBy(
            () ->
                plan(
                    recipe("f1000"),
                    options,
                    shared,
                    new RamBudget(WIDE, 0, 0, 1),
                    GpuBudgets.NONE))
        .hasMessageContaining("1040000 bytes wanted, 1000000 left");
  }

  @Test
  void aStatedPlaceGetsNoCacheUnasked() {
    options.featuresOn = DISK;
    options.graphOn = PINNED;
    PlacementPlan plan = onGpu(10 * WIDE, 10 * WIDE);
    assertThat(List.of(plan.caches().gpu(), plan.caches().ram(), plan.graphCache()))
        .noneMatch(PlacementPlan.Cache::exists);
  }

  @Test
  void aStatedCachePutsItsDataBehindIt() {
    options.gpuCache = CacheSize.rows(10);
    options.gpuGraphCache = 100L;
    PlacementPlan plan = onGpu(10 * WIDE, 10 * WIDE);
    assertThat(plan.graphOn()).isEqualTo(PINNED);
    assertThat(places(plan)).containsExactly(PINNED, PINNED);
    options.cpuCache = CacheSize.rows(Long.MAX_VALUE);
    assertThat(places(onGpu(10 * WIDE, 10 * WIDE))).containsExactly(DISK, DISK);
    assertThat(onGpu(10 * WIDE, 10 * WIDE).caches().ram().size()).isEqualTo(1000);
  }

  @Test
  void optionsThatAPlanCannotUseAreNamed() {
    options.gpuCache = CacheSize.rows(10);
    options.cpuCache = CacheSize.bytes(100);
    options.cpuCachePolicy = CachePolicy.LRU;
    options.lookahead = 2;
    options.prewarm = 2;
    options.gpuGraphCache = 5L;
    options.gpuGraphCacheThreshold = 2;
    SamplerOptions sampler = new SamplerOptions();
    sampler.overlapGraphFetch = true;
    assertThat(IgnoredOptions.of(options, sampler, Sharding.NONE, onCpu(WIDE, "f100"), false))
        .hasSize(8)
        .containsEntry("gpuCache", "batches are made on the CPU")
        .containsEntry("cpuCache", "the cache's tables leave no room for a row");
    options.cpuCache = CacheSize.rows(100);
    assertThat(IgnoredOptions.of(options, sampler, Sharding.NONE, onGpu(WIDE, WIDE), true))
        .isEmpty();
  }
}
