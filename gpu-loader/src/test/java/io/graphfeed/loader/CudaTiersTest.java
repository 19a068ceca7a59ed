package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.loader.internal.cache.policy.AccessTrace;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("gpu")
@ExtendWith(NeedsGpu.class)
class CudaTiersTest extends TierContract {
  @Override
  Device device() {
    return Device.CUDA;
  }

  @ParameterizedTest
  @CsvSource({
    "GPU,PINNED",
    "GPU,CPU",
    "GPU,DISK",
    "PINNED,PINNED",
    "CPU,PINNED",
    "CPU,CPU",
    "CPU,DISK"
  })
  void aGpuCacheOfAnySizeServesAnySource(Placement graphOn, Placement featuresOn) {
    LoaderBuilder options = options().graphOn(graphOn).featuresOn(featuresOn).prewarm(0);
    List<LoaderStats.Tier> tiers =
        Arrays.stream(SIZES)
            .mapToObj(size -> run(options.gpuCache(CacheSize.rows(size))).gpuCache())
            .toList();
    assertThat(tiers).extracting(LoaderStats.Tier::lookups).containsOnly(lookups());
    assertThat(tiers)
        .extracting(LoaderStats.Tier::misses)
        .startsWith(lookups())
        .endsWith(distinctNodes())
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @EnumSource
  void theRamCacheIsAskedForWhatTheGpuCacheMisses(CachePolicy policy) {
    for (long gpuRows : new long[] {1, 100}) {
      for (long ramRows : new long[] {1, 200}) {
        LoaderStats stats =
            run(
                options()
                    .gpuCache(CacheSize.rows(gpuRows))
                    .cpuCache(CacheSize.rows(ramRows))
                    .cpuCachePolicy(policy)
                    .prewarm(3));
        assertThat(stats.cpuCache().lookups())
            .isEqualTo(stats.gpuCache().misses())
            .isLessThan(lookups());
      }
    }
  }

  /** With the whole epoch in view the order of ties does not matter, so the counts are equal. */
  @ParameterizedTest
  @ValueSource(ints = {5, 60, 130})
  void theKernelsMissAsOftenAsTheHostsPolicy(int rows) {
    try (AccessTrace trace = new AccessTrace(NODES)) {
      nodesOfEachBatch().forEach(trace::add);
      assertThat(
              run(options().gpuCache(CacheSize.rows(rows)).prewarm(0).lookahead(BATCHES))
                  .gpuCache()
                  .misses())
          .isEqualTo(trace.misses(CachePolicy.LOOKAHEAD, rows, BATCHES, 0));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PINNED", "CPU", "DISK"})
  void aPrewarmedGpuCacheHitsInTheFirstBatch(Placement featuresOn) {
    LoaderBuilder options = options().featuresOn(featuresOn).gpuCache(CacheSize.rows(NODES / 2));
    assertThat(run(options.maxBatches(1)).gpuCache().missRate().orElseThrow()).isLessThan(0.5);
  }

  @Test
  void theRamCacheIsWarmedWithRowsThatTheGpuLacks() {
    LoaderBuilder options = options().gpuCache(CacheSize.rows(150)).cpuCache(CacheSize.rows(150));
    assertThat(run(options.maxBatches(1)).cpuCache().missRate().orElseThrow()).isLessThan(0.8);
  }

  @ParameterizedTest
  @CsvSource({"GPU,DISK", "PINNED,DISK", "CPU,DISK", "DISK,PINNED", "PINNED,GPU"})
  void featuresCanBeInDifferentPlaces(Placement narrow, Placement wide) {
    LoaderBuilder options = options().featureOn("f6", narrow).featureOn("f131", wide);
    options.gpuCache(CacheSize.rows(80)).cpuCache(CacheSize.rows(160));
    assertThat(run(options).gpuCache().misses()).isStrictlyBetween(0L, lookups());
  }

  @ParameterizedTest
  @EnumSource(names = {"PINNED", "DISK"})
  void loadersAtOnceShareOneGpuCache(Placement featuresOn) {
    LoaderBuilder options =
        options().featuresOn(featuresOn).gpuCache(CacheSize.rows(NODES)).prewarm(0);
    List<Loader> loaders = IntStream.range(0, 4).mapToObj(i -> options.build()).toList();
    assertThat(runAtOnce(loaders).gpuCache().misses()).isEqualTo(distinctNodes());
  }
}
