package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.loader.internal.seeds.Shuffle;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RandomnessTest {
  @Property(tries = 100, seed = "1")
  void theShuffleIsAPermutation(@ForAll long key, @ForAll @IntRange(min = 1, max = 5000) int size) {
    assertThat(LongStream.range(0, size).map(i -> Shuffle.item(key, size, i)).sorted().toArray())
        .isEqualTo(LongStream.range(0, size).toArray());
  }

  @Test
  void everyOrderOfASmallSetIsEquallyLikely() {
    Map<List<Long>, Long> counts = new HashMap<>();
    for (int epoch = 0; epoch < 24_000; epoch++) {
      long key = Hash.at(0, epoch);
      counts.merge(
          LongStream.range(0, 5).mapToObj(i -> Shuffle.item(key, 5, i)).toList(), 1L, Long::sum);
    }
    assertThat(counts).hasSize(120);
    ChiSquare.assertUniform(counts.values().stream().mapToLong(count -> count).toArray());
  }

  @ParameterizedTest
  @ValueSource(ints = {64, 65, 1000})
  void oneNodesEdgesAreEquallyLikelyOverEpochs(int degree, @TempDir Path directory) {
    int[][] sources = new int[degree][0];
    sources[0] = IntStream.range(0, degree).toArray();
    TestGraph graph = new TestGraph(sources);
    graph.seeds = new int[] {0};
    long[] counts = new long[degree];
    try (GraphDataset data = graph.write(directory);
        Loader loader = Loader.on(data).device(Device.CPU).sample(Sampler.neighbor(3)).build()) {
      for (int epoch = 0; epoch < 5000; epoch++) {
        Minibatch batch = loader.epoch(epoch).iterator().next();
        long[] nodes = batch.nodes().toLongArray();
        Arrays.stream(batch.indices(0).toLongArray())
            .forEach(at -> counts[(int) nodes[(int) at]]++);
      }
    }
    ChiSquare.assertUniform(counts);
  }
}
