package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("gpu")
@ExtendWith(NeedsGpu.class)
class GraphCacheTest {
  private static final int[] FANOUTS = {3, 2, 2};
  private static final long ALL_EDGES = Long.MAX_VALUE;

  @TempDir Path directory;
  private final TestGraph graph = TestGraph.random(3, 400, 80);

  private static LoaderBuilder options(GraphDataset data) {
    return Loader.on(data).batchSize(10).sample(Sampler.neighbor(FANOUTS)).device(Device.CUDA);
  }

  private record Run(List<Long> checksums, LoaderStats.Tier cache) {}

  private static Run run(LoaderBuilder options) {
    try (Loader loader = options.build()) {
      List<Long> checksums = new ArrayList<>();
      loader.epoch(0).forEach(batch -> checksums.add(batch.checksum()));
      return new Run(checksums, loader.stats().graphCache());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aNodeMissesUntilItHasBeenSeenOftenEnough(int threshold) {
    Map<Long, Integer> visits = new HashMap<>();
    for (int number = 0; number < 8; number++) {
      Map<String, long[]> batch = new NaiveSampler(graph, 10, FANOUTS, 0).batch(0, number);
      Arrays.stream(batch.get("nodes"), 0, batch.get("indptr_2").length - 1)
          .forEach(node -> visits.merge(node, 1, Integer::sum));
    }
    try (GraphDataset data = graph.write(directory)) {
      assertThat(
              run(options(data).gpuGraphCache(ALL_EDGES).gpuGraphCacheThreshold(threshold)).cache)
          .isEqualTo(
              new LoaderStats.Tier(
                  visits.values().stream().mapToLong(n -> n).sum(),
                  visits.values().stream().mapToLong(n -> Math.min(n, threshold)).sum()));
    }
  }

  @ParameterizedTest
  @CsvSource({"false,false,INT32", "false,true,INT64", "true,false,INT64", "true,true,INT32"})
  void anySizeGivesTheCpusBatches(boolean labor, boolean overlapped, DType ids) {
    graph.ids = ids;
    Sampler sampler =
        labor ? Sampler.layerNeighbor(FANOUTS).batchDependency(4) : Sampler.neighbor(FANOUTS);
    try (GraphDataset data = graph.withFeature(8).write(directory)) {
      LoaderBuilder options =
          options(data).features("f8").sample(overlapped ? sampler.overlapGraphFetch() : sampler);
      List<Long> expected = run(options.copyFor(data).device(Device.CPU)).checksums;
      options.graphOn(Placement.PINNED).gpuCache(CacheSize.rows(50));
      List<Run> runs =
          IntStream.of(0, 1, 500, 1_000_000)
              .mapToObj(edges -> run(options.gpuGraphCache(edges)))
              .toList();
      assertThat(runs).extracting(Run::checksums).containsOnly(expected);
      assertThat(runs.get(0).cache.missRate()).hasValue(1);
      assertThat(runs.get(2).cache.misses())
          .isStrictlyBetween(runs.get(3).cache.misses(), runs.get(0).cache.misses());
    }
  }

  @Test
  void loadersOfOneGraphShareIt() {
    try (GraphDataset data = graph.write(directory)) {
      LoaderBuilder options = options(data).gpuGraphCache(ALL_EDGES);
      assertThat(run(options.copyFor(data).allNodes().batchSize(400)).cache.misses())
          .isEqualTo(400);
      assertThat(run(options.train()).cache.missRate()).hasValue(0);
    }
  }
}
