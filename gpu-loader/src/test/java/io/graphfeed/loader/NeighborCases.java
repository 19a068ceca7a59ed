package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.Split;
import io.graphfeed.loader.TypedGraph.Edge;
import io.graphfeed.loader.TypedGraph.SeedRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What fanouts, weights and times promise, stated without the reference. */
abstract class NeighborCases extends Contract {
  /** A tree whose root has 20 children, as have they, and whose grandchildren have 6. */
  private static TypedGraph tree() {
    List<Edge> edges = new ArrayList<>();
    for (int node = 0; node < 421; node++) {
      for (int child = 0; child < (node <= 20 ? 20 : 6); child++) {
        edges.add(new Edge(edges.size() + 1, node));
      }
    }
    return oneType(edges.size() + 1, edges).withSeeds("t", null, Split.TRAIN, "n", nodeSeeds(0));
  }

  @Test
  void theFirstFanoutIsAtTheSeedsAndEveryNodeSoFarIsExpanded() {
    forBatches(
        tree(),
        "fanout=15,10,5",
        1,
        batch -> {
          assertThat(batch.indices(0).rows()).isEqualTo(15);
          assertThat(batch.indices(1).rows()).isEqualTo(16 * 10);
          assertThat(batch.indices(2).rows()).isEqualTo(batch.nodeCount(2) * 5L);
          assertThat(batch.nodeCount(2)).isBetween(16 + 15 * 10, 21 + 15 * 10);
        });
  }

  @Test
  void expandingNewNodesSamplesEachNodeOnce() {
    forBatches(
        tree(),
        "fanout=15,10,5 new",
        1,
        batch -> {
          assertThat(IntStream.range(0, 3).mapToLong(hop -> batch.indices(hop).rows()))
              .containsExactly(15L, 150L, 750L);
          assertThat(batch.indptr(1).toLongArray()).hasSize(17).startsWith(0, 0, 10);
        });
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "-1, 3", "2, 2", "5, 3", "5 replace, 5", "-1 replace, 3", "2 labor, 2"})
  void repeatedSeedsASeedWithNoEdgesAndAShortBatchAreValid(String fanout, int edges) {
    TypedGraph graph =
        oneType(4, List.of(new Edge(0, 2), new Edge(1, 2), new Edge(1, 2)))
            .withSeeds("t", null, Split.TRAIN, "n", nodeSeeds(2, 3, 2, 3));
    forBatches(
        graph,
        "ordered batch=3 fanout=" + fanout,
        1,
        batch -> {
          boolean first = batch.number() == 0;
          assertThat(batch.seedPositions().toLongArray())
              .isEqualTo(first ? new long[] {0, 1, 0} : new long[] {0});
          assertThat(batch.indptr(0).toLongArray())
              .isEqualTo(first ? new long[] {0, edges, edges} : new long[] {0, 0});
          assertThat(batch.nodes().toLongArray()).doesNotHaveDuplicates();
        });
  }

  @Test
  void anEmptyBatchHasEveryTensor() {
    TypedGraph graph = TypedGraph.random(1, 3, 5);
    String scenario = "task=links batch=24 rank=1,2 per_type negatives=2 edge_ids features=x";
    forBatches(
        graph,
        scenario,
        1,
        batch -> {
          assertThat(batch.seeds().shape()).containsExactly(0, 2);
          assertThat(batch.tensors()).containsKeys("negatives", "c/x", "a:r2:a/edge_ids_1");
          batch
              .tensors()
              .forEach(
                  (name, tensor) ->
                      assertThat(tensor.toFloatArray())
                          .as(name)
                          .isEqualTo(new float[name.contains("indptr") ? 1 : 0]));
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"ordered", "weight", "labor"})
  void moreDrawsThanABatchHoldsAreAClearError(String options) {
    TypedGraph graph = new RandomGraph(1, 1, 1).weighted().build();
    String scenario = "fanout=2147483647,2 replace " + options;
    assertThatThrownBy(() -> forBatches(graph, scenario, 1, Minibatch::nodeCount))
        .isInstanceOf(GraphFeedException.class)
        .hasMessageContaining("lower the batch size or the fanout");
  }

  @ParameterizedTest
  @CsvSource({
    "weight fanout=2, 2",
    "weight fanout=10, 3",
    "weight fanout=-1, 3",
    "weight fanout=10 replace, 10",
    "weight fanout=2 labor dependency=3, 2",
    "weight fanout=10 labor replace, 10",
    "weight fanout=2 recent as_of=99, 2",
    "mask=m fanout=2, 2",
    "mask=m fanout=10 replace, 10"
  })
  void aZeroWeightIsNeverDrawnAndTheLeastPositiveOneIs(String scenario, int drawn) {
    List<Integer> positive = List.of(7, 8, 33);
    List<Edge> edges = new ArrayList<>();
    for (int source = 0; source < 40; source++) {
      edges.add(new Edge(source, 0, positive.contains(source) ? Float.MIN_VALUE : 0, source));
      edges.add(new Edge(source, 1, 0, source));
    }
    TypedGraph graph =
        oneType(40, edges)
            .withFeature(
                TestFeature.of("n:e:n", "m", DType.BOOL, 80, 1, i -> positive.contains(i) ? 1 : 0))
            .withSeeds("t", null, Split.TRAIN, "n", nodeSeeds(0, 1));
    forBatches(
        graph,
        scenario + " ordered edge_ids",
        5,
        batch -> {
          assertThat(SampledEdge.sourcesOf(batch, graph, 0)).hasSize(drawn).isSubsetOf(positive);
          assertThat(SampledEdge.sourcesOf(batch, graph, 1)).isEmpty();
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"temporal", "recent", "window=9 labor", "temporal weight replace", "window=9 new"})
  void everyHopHasOnlyEdgesFromBeforeItsSeedsTime(String options) {
    TypedGraph graph = new RandomGraph(2, 3, 5).weighted().timed().build();
    long window = new Scenario(options).number(Word.WINDOW, 1000);
    List<Long> lastHopAges = new ArrayList<>();
    forBatches(
        graph,
        options + " task=links negatives=1 fanout=3,2,2 edge_ids",
        1,
        batch -> {
          long[] times = batch.nodeTimes().toLongArray();
          long[] ends = batch.seedPositions().toLongArray();
          long[] negatives = batch.negativePositions().toLongArray();
          long[] seedTimes = batch.seedTimes().toLongArray();
          for (int seed = 0; seed < seedTimes.length; seed++) {
            assertThat(List.of(ends[2 * seed], ends[2 * seed + 1], negatives[seed]))
                .extracting(position -> times[position.intValue()])
                .containsOnly(seedTimes[seed]);
          }
          for (SampledEdge edge : SampledEdge.of(batch, graph)) {
            assertThat(times[edge.source()]).isEqualTo(times[edge.destination()]);
            if (edge.stored().time() != TypedGraph.NO_TIME) {
              long age = times[edge.destination()] - edge.stored().time();
              assertThat(age).isBetween(1L, window);
              if (edge.hop() == 2) {
                lastHopAges.add(age);
              }
            }
          }
        });
    assertThat(lastHopAges).contains(1L, 9L);
  }

  @ParameterizedTest
  @CsvSource({
    "temporal fanout=-1, 1 2, 1 2 3 4",
    "recent fanout=3, 1 2, 2 3 4",
    "window=20 fanout=9, 1 2, 3 4"
  })
  void oneNodeAtTwoTimesIsTwoEntries(String scenario, String early, String late) {
    List<Edge> edges = IntStream.range(1, 7).mapToObj(i -> new Edge(i, 0, 1, 10L * i)).toList();
    SeedRows seeds = new SeedRows(new long[][] {{0}, {0}, {0}}, null, new long[] {30, 50, 30});
    TypedGraph graph = oneType(7, edges).withSeeds("t", null, Split.TRAIN, "n", seeds);
    forBatches(
        graph,
        scenario + " ordered edge_ids equal_times=false",
        1,
        batch -> {
          assertThat(batch.seedPositions().toLongArray()).containsExactly(0, 1, 0);
          assertThat(batch.nodes().toLongArray())
              .startsWith(0, 0)
              .hasSize(2 + numbers(early + " " + late).size());
          assertThat(batch.nodeTimes().toLongArray()).startsWith(30, 50, 30, 30, 50);
          assertThat(SampledEdge.sourcesOf(batch, graph, 0)).isEqualTo(numbers(early));
          assertThat(SampledEdge.sourcesOf(batch, graph, 1)).isEqualTo(numbers(late));
        });
  }

  private static List<Integer> numbers(String text) {
    return Arrays.stream(text.split(" ", -1)).map(Integer::valueOf).toList();
  }
}
