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
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What layer-neighbour sampling must do on every back end and placement. */
abstract class LaborContract {
  private static final int STAR_SOURCES = 6;
  private static final int STAR_FANOUT = 3;
  private static final int STAR_SUBSETS = 20;

  @TempDir Path directory;

  /** Chooses the device and placement. */
  abstract LoaderBuilder place(LoaderBuilder builder);

  LoaderBuilder options(GraphDataset data, Sampler sampler, int batchSize) {
    return place(Loader.on(data)).sample(sampler).batchSize(batchSize);
  }

  private static void forBatches(LoaderBuilder options, int epochs, Consumer<Minibatch> action) {
    try (Loader loader = options.build()) {
      for (int epoch = 0; epoch < epochs; epoch++) {
        loader.epoch(epoch).forEach(action);
      }
    }
  }

  private static Sampler sampler(NaiveLabor labor, int... fanouts) {
    Sampler sampler = Sampler.layerNeighbor(fanouts).batchDependency(labor.batchDependency());
    return labor.layerDependency() ? sampler.layerDependency() : sampler;
  }

  /** Compares two epochs, and returns the numbers of their batches. */
  private static List<Long> assertMatches(LoaderBuilder options, NaiveSampler reference) {
    List<Long> numbers = new ArrayList<>();
    forBatches(
        options.seed(reference.seed()).features(reference.graph().featureNames()),
        2,
        batch -> {
          Map<String, long[]> expected = reference.batch(batch.epoch(), batch.number());
          assertThat(batch.tensors().keySet()).isEqualTo(expected.keySet());
          batch
              .tensors()
              .forEach(
                  (name, tensor) ->
                      assertThat(tensor.toLongArray()).as(name).isEqualTo(expected.get(name)));
          numbers.add(batch.number());
        });
    return numbers;
  }

  private void assertMatches(
      TestGraph graph, int batchSize, long seed, NaiveLabor labor, int... fanouts) {
    try (GraphDataset data = graph.write(directory)) {
      LoaderBuilder options = options(data, sampler(labor, fanouts), batchSize);
      assertThat(assertMatches(options, new NaiveSampler(graph, batchSize, fanouts, seed, labor)))
          .hasSize(2 * ((graph.seeds.length + batchSize - 1) / batchSize));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1,false,1",
    "2,false,1",
    "4,true,1",
    "5,true,3",
    "7,false,2",
    "8,false,64",
    "10,true,4",
    "11,false,2147483647"
  })
  void matchesTheReferenceOnRandomGraphs(int seed, boolean layerDependency, int batchDependency) {
    Random random = new Random(1000L * seed);
    TestGraph graph = TestGraph.random(seed, 50 + random.nextInt(1500), 30 + random.nextInt(40));
    graph.ids = seed % 2 == 0 ? DType.INT64 : DType.INT32;
    assertMatches(
        graph.withFeature(4),
        10 + random.nextInt(20),
        -seed,
        new NaiveLabor(layerDependency, batchDependency),
        random.ints(1 + seed % 3, 1, 7).toArray());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0", "-1", "0,3", "3,0,2", "-1,2", "1,1", "32,33", "64,65", "299", "2147483647"})
  void matchesTheReferenceAtUnusualFanouts(String text) {
    int[] fanouts = Arrays.stream(text.split(",")).mapToInt(Integer::parseInt).toArray();
    assertMatches(TestGraph.random(2, 150, 15), 10, 0, new NaiveLabor(false, 3), fanouts);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10, 64, 65, 700, 5000})
  void matchesTheReferenceOnHubsAndParallelEdges(int fanout) {
    Random random = new Random(fanout);
    int[][] sources = new int[30_000][0];
    sources[3] = random.ints(20_000, 0, sources.length).sorted().toArray();
    // So few distinct sources that ties decide, and that a guessed limit admits none or thousands.
    sources[4] = random.ints(9000, 0, 7).sorted().toArray();
    sources[5] = IntStream.generate(() -> 9).limit(6000).toArray();
    sources[6] = random.ints(fanout + 1, 0, sources.length).sorted().toArray();
    TestGraph graph = new TestGraph(sources);
    graph.seeds = new int[] {3, 4, 5, 6, 7};
    graph.ids = fanout % 2 == 0 ? DType.INT64 : DType.INT32;
    assertMatches(graph, 5, fanout, new NaiveLabor(false, 2), fanout);
  }

  @Test
  void loadsAGraphWithNoEdges() {
    assertMatches(new TestGraph(new int[5][0]), 2, 0, new NaiveLabor(true, 2), 3, 3);
  }

  @Test
  void sharesAndBatchLimitsChangeNoBatch() {
    TestGraph graph = TestGraph.random(3, 200, 70);
    NaiveLabor labor = new NaiveLabor(false, 4);
    try (GraphDataset data = graph.write(directory)) {
      LoaderBuilder options = options(data, sampler(labor, 3, 2), 8).maxBatches(6).share(1, 3);
      assertThat(assertMatches(options, new NaiveSampler(graph, 8, new int[] {3, 2}, 0, labor)))
          .containsExactly(1L, 4L, 1L, 4L);
    }
  }

  /** Seeds with sources of their own, so that their choices are independent trials. */
  private static TestGraph stars(int count) {
    int[][] sources = new int[count * (1 + STAR_SOURCES)][0];
    for (int star = 0; star < count; star++) {
      int first = count + star * STAR_SOURCES;
      sources[star] = IntStream.range(first, first + STAR_SOURCES).toArray();
    }
    TestGraph graph = new TestGraph(sources);
    graph.seeds = IntStream.range(0, count).toArray();
    return graph;
  }

  /** Each seed's chosen sources, as bits. */
  private static long[] subsets(Minibatch batch) {
    long[] nodes = batch.nodes().toLongArray();
    long[] indices = batch.indices(0).toLongArray();
    return IntStream.range(0, batch.seedCount())
        .mapToLong(
            star ->
                Arrays.stream(indices, star * STAR_FANOUT, (star + 1) * STAR_FANOUT)
                    .map(at -> 1L << (nodes[(int) at] % STAR_SOURCES))
                    .sum())
        .toArray();
  }

  private static void assertEquallyOften(long[] subsets) {
    Map<Long, Long> counts = new HashMap<>();
    Arrays.stream(subsets).forEach(subset -> counts.merge(subset, 1L, Long::sum));
    assertThat(counts.keySet())
        .hasSize(STAR_SUBSETS)
        .allMatch(subset -> Long.bitCount(subset) == STAR_FANOUT);
    ChiSquare.assertUniform(counts.values().stream().mapToLong(count -> count).toArray());
  }

  /** One batch per epoch, with the same seeds in the same order. */
  private List<long[]> starSubsets(int stars, int batchDependency, int batches) {
    List<long[]> subsets = new ArrayList<>();
    try (GraphDataset data = stars(stars).write(directory)) {
      Sampler sampler = Sampler.layerNeighbor(STAR_FANOUT).batchDependency(batchDependency);
      forBatches(
          options(data, sampler, stars).shuffle(false),
          batches,
          batch -> subsets.add(subsets(batch)));
    }
    return subsets;
  }

  private static double unchangedShare(long[] before, long[] after) {
    return IntStream.range(0, before.length).filter(i -> before[i] == after[i]).count()
        / (double) before.length;
  }

  @Test
  void aNodeChoosesEverySubsetEquallyOftenOverBatches() {
    assertEquallyOften(starSubsets(1, 1, 300).stream().mapToLong(batch -> batch[0]).toArray());
  }

  @Test
  void batchesAreIndependentByDefault() {
    List<long[]> batches = starSubsets(1000, 1, 2);
    batches.forEach(LaborContract::assertEquallyOften);
    assertThat(unchangedShare(batches.get(0), batches.get(1))).isBetween(0.03, 0.07);
  }

  @Test
  void dependentChoicesStayUniformAndDriftEvenlyAcrossAPeriodsBoundary() {
    int period = 6;
    List<long[]> batches = starSubsets(600, period, period + 2);
    batches.forEach(LaborContract::assertEquallyOften);
    for (int batch = 1; batch < batches.size(); batch++) {
      assertThat(unchangedShare(batches.get(batch - 1), batches.get(batch))).isBetween(0.6, 0.78);
    }
    assertThat(unchangedShare(batches.get(0), batches.get(period))).isBetween(0.02, 0.08);
  }

  /** The nodes of three batches on a graph whose nodes share many in-neighbours. */
  private List<Set<Long>> nodeSets(Sampler sampler) {
    Random random = new Random(1);
    int[][] sources = new int[1500][];
    Arrays.setAll(sources, node -> random.ints(40, 0, sources.length).sorted().toArray());
    List<Set<Long>> sets = new ArrayList<>();
    try (GraphDataset data = new TestGraph(sources).write(directory)) {
      forBatches(
          options(data, sampler, 50).maxBatches(3),
          1,
          batch ->
              sets.add(
                  Arrays.stream(batch.nodes().toLongArray()).boxed().collect(Collectors.toSet())));
    }
    return sets;
  }

  private double meanNodes(Sampler sampler) {
    return nodeSets(sampler).stream().mapToInt(Set::size).average().orElseThrow();
  }

  @Test
  void reachesFewerNodesThanUniformAndFewerStillWithLayerDependency() {
    double labor = meanNodes(Sampler.layerNeighbor(4, 4));
    assertThat(labor).isLessThan(0.7 * meanNodes(Sampler.neighbor(4, 4)));
    assertThat(meanNodes(Sampler.layerNeighbor(4, 4).layerDependency())).isLessThan(0.85 * labor);
  }

  private double overlap(Sampler sampler) {
    List<Set<Long>> sets = nodeSets(sampler);
    return sets.get(2).stream().filter(sets.get(1)::contains).count() / (double) sets.get(2).size();
  }

  @Test
  void consecutiveBatchesShareMoreNodesWithBatchDependency() {
    Sampler independent = Sampler.layerNeighbor(4, 4);
    assertThat(overlap(independent.batchDependency(64))).isGreaterThan(2 * overlap(independent));
  }
}
