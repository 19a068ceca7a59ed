package io.graphfeed.loader;

import static io.graphfeed.loader.Chances.sequentialPoisson;
import static io.graphfeed.loader.Chances.successive;
import static io.graphfeed.loader.Chances.tilted;
import static io.graphfeed.loader.Chances.withReplacement;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Split;
import io.graphfeed.loader.TypedGraph.Edge;
import io.graphfeed.loader.TypedGraph.SeedRows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * How often each pair of edges is drawn, against exact probabilities. The CPU stands for every
 * device, since their batches are the same.
 */
class FrequencyTest extends Contract {
  private static final int STARS = 12_000;
  private static final int RAYS = 6;
  private static final double[] WEIGHTS = {2, 0, 1, 8, 3, 5};
  private static final double[] MASK = {1, 1, 0, 1, 0, 1};

  private static TypedGraph stars;
  private static GraphDataset data;

  /** Each hub has sources of its own, so that hubs are independent trials. Ray i has the time i. */
  @BeforeAll
  static void writeStars(@TempDir Path folder) {
    List<Edge> edges = new ArrayList<>();
    for (int ray = 0; ray < STARS * RAYS; ray++) {
      edges.add(new Edge(STARS + ray, ray / RAYS, (float) WEIGHTS[ray % RAYS], ray % RAYS));
    }
    long[][] thirdRays = new long[STARS][];
    Arrays.setAll(thirdRays, hub -> new long[] {STARS + (long) hub * RAYS + 2, hub});
    stars =
        oneType(STARS * (1 + RAYS), edges)
            .withFeature(
                TestFeature.of("n:e:n", "m", DType.BOOL, edges.size(), 1, i -> MASK[i % RAYS]))
            .withFeature(
                TestFeature.of("n:e:n", "w", DType.INT16, edges.size(), 1, i -> WEIGHTS[i % RAYS]))
            .withSeeds(
                "hubs", null, Split.TRAIN, "n", nodeSeeds(IntStream.range(0, STARS).toArray()))
            .withSeeds(
                "rays",
                "link_prediction",
                Split.TRAIN,
                "n:e:n",
                new SeedRows(thirdRays, null, null));
    data = stars.write(folder);
  }

  @AfterAll
  static void closeStars() {
    data.close();
  }

  /** Under a batch dependency of 2, the first epoch is unblended and the second blended. */
  private void forDraws(String options, Consumer<List<List<Integer>>> check) {
    Scenario scenario = new Scenario("fanout=2 edge_ids batch=" + STARS + " " + options);
    forBatches(
        scenario.applyTo(place(Loader.on(data))),
        2,
        batch -> {
          List<List<Integer>> draws = pairs(batch.edgeIds(0), !scenario.has(Word.REPLACE));
          assertThat(draws).hasSize(STARS);
          check.accept(draws);
        });
  }

  private static List<List<Integer>> pairs(Tensor tensor, boolean ascending) {
    int[] rays = Arrays.stream(tensor.toLongArray()).mapToInt(id -> (int) id % RAYS).toArray();
    for (int at = 0; ascending && at < rays.length; at += 2) {
      Arrays.sort(rays, at, at + 2);
    }
    return IntStream.range(0, rays.length / 2)
        .mapToObj(i -> List.of(rays[2 * i], rays[2 * i + 1]))
        .toList();
  }

  private void assertDraws(
      String options, Map<List<Integer>, Double> right, Map<List<Integer>, Double> mistaken) {
    forDraws(options, draws -> ChiSquare.assertFollows(draws, right, mistaken));
  }

  private static double[] weights(String text) {
    return Arrays.stream(text.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
  }

  @ParameterizedTest
  @CsvSource({
    "ordered, 1 1 1 1 1 1",
    "labor dependency=2, 1 1 1 1 1 1",
    "weight, 2 0 1 8 3 5",
    "weight=w, 2 0 1 8 3 5",
    "mask=m, 1 1 0 1 0 1",
    "mask=m labor dependency=2, 1 1 0 1 0 1",
    "task=rays, 1 1 0 1 1 1",
    "task=rays labor, 1 1 0 1 1 1",
    "task=rays weight, 2 0 0 8 3 5",
    "temporal as_of=3, 1 1 1 1 0 0",
    "window=3 as_of=4, 0 1 1 1 1 0",
    "window=3 as_of=4 labor, 0 1 1 1 1 0",
    "temporal as_of=4 weight, 2 0 1 8 3 0"
  })
  void withoutReplacementEachDrawFollowsTheWeightsThatAreLeft(String options, String text) {
    assertDraws(options, successive(weights(text)), successive(tilted(weights(text))));
  }

  @ParameterizedTest
  @CsvSource({
    "ordered, 1 1 1 1 1 1",
    "labor dependency=2, 1 1 1 1 1 1",
    "weight, 2 0 1 8 3 5",
    "weight labor dependency=2, 2 0 1 8 3 5",
    "mask=m, 1 1 0 1 0 1",
    "task=rays, 1 1 0 1 1 1",
    "window=3 as_of=4, 0 1 1 1 1 0"
  })
  void withReplacementDrawsAreIndependentAndFollowTheWeights(String options, String text) {
    assertDraws(
        options + " replace",
        withReplacement(weights(text)),
        withReplacement(tilted(weights(text))));
  }

  @Test
  void weightedLaborIsSequentialPoissonSamplingAndNeighbourSamplingIsNot() {
    assertDraws("weight labor dependency=2", sequentialPoisson(WEIGHTS), successive(WEIGHTS));
    assertDraws("weight seed=1", successive(WEIGHTS), sequentialPoisson(WEIGHTS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"per_type", "per_type weight", "per_type replace"})
  void anEntrysEdgeTypesDrawIndependently(String options) {
    List<Edge> edges = new ArrayList<>();
    boolean weighted = options.contains("weight");
    double[] weights = weighted ? WEIGHTS : weights("1 1 1 1 1 1");
    for (int ray = 0; ray < STARS * RAYS; ray++) {
      edges.add(new Edge(ray % RAYS, ray / RAYS, (float) weights[ray % RAYS], TypedGraph.NO_TIME));
    }
    forBatches(
        oneType(STARS, edges).withEdges("n:f:n", edges),
        options + " fanout=1 edge_ids batch=" + STARS,
        1,
        batch ->
            ChiSquare.assertFollows(
                pairs(batch.edgeIds(0), false),
                withReplacement(weights),
                withReplacement(tilted(weights))));
  }

  @ParameterizedTest
  @CsvSource({
    "ordered, 1 1 1 1 1 1",
    "fixed, 1 1 1 1 1 1",
    "never_true, 1 0 0 1 0 1",
    "never_true fixed, 1 0 0 1 0 1"
  })
  void negativesAreIndependentAndUniformOverTheRowsAllowed(String options, String text) {
    long[][] seeds = new long[STARS][];
    Arrays.fill(seeds, new long[] {0, 4});
    TypedGraph graph =
        new TypedGraph()
            .withNodes("a", 2)
            .withNodes("b", RAYS)
            .withEdges("a:e:b", List.of(new Edge(0, 1), new Edge(0, 2), new Edge(1, 3)))
            .withSeeds(
                "t", "link_prediction", Split.TRAIN, "a:e:b", new SeedRows(seeds, null, null));
    forBatches(
        graph,
        options + " negatives=2 batch=" + STARS,
        1,
        batch ->
            ChiSquare.assertFollows(
                pairs(batch.seeds("a:e:b").negatives(), false),
                withReplacement(weights(text)),
                withReplacement(tilted(weights(text)))));
  }
}
