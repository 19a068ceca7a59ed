package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Split;
import io.graphfeed.loader.TypedGraph.Edge;
import io.graphfeed.loader.TypedGraph.SeedRows;
import io.graphfeed.loader.internal.options.LoaderOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a loader does when it is told little. */
class DefaultsTest {
  @TempDir Path folder;

  private static List<List<Long>> each(LoaderBuilder options, Function<Minibatch, Tensor> tensor) {
    List<List<Long>> all = new ArrayList<>();
    try (Loader loader = options.device(Device.CPU).threads(1).build()) {
      for (Minibatch batch : loader.epoch(0)) {
        all.add(Arrays.stream(tensor.apply(batch).toLongArray()).boxed().toList());
      }
    }
    return all;
  }

  private static List<Long> first(LoaderBuilder options, Function<Minibatch, Tensor> tensor) {
    return each(options, tensor).get(0);
  }

  /** Node i has time 10 i and an edge from every other. Node 4 has no label. */
  private GraphDataset papers() {
    TypedGraph graph = new TypedGraph().withNodes("n", 5);
    graph.heldOutFrom = 20;
    graph.nodeTimes.put("n", new long[] {0, 10, 20, 30, 40});
    List<Edge> edges = new ArrayList<>();
    for (int i = 0; i < 25; i++) {
      edges.add(new Edge(i / 5, i % 5));
    }
    return graph
        .withEdges("n:cites:n", edges)
        .withSeeds("t", null, Split.TRAIN, "n", rows(0, 1, 2))
        .withSeeds("t", null, Split.TEST, "n", rows(3))
        .write(folder);
  }

  private static SeedRows rows(long... nodes) {
    return new SeedRows(
        Arrays.stream(nodes).mapToObj(node -> new long[] {node}).toArray(long[][]::new),
        Arrays.stream(nodes).map(node -> 100 + node).toArray(),
        Arrays.stream(nodes).map(node -> 10 * node).toArray());
  }

  @Test
  void listedNodesTakeTheirTasksLabelsAndTimes() {
    try (GraphDataset data = papers()) {
      Seeds listed = Seeds.nodesByRow(3, 1, 3, 4);
      LoaderBuilder options = Loader.on(data).seeds(listed).shuffle(false);
      assertThat(first(options, Minibatch::labels)).containsExactly(103L, 101L, 103L, -1L);
      assertThat(first(options, Minibatch::seedTimes)).containsExactly(30L, 10L, 30L, 40L);
      assertThat(first(options.seeds(listed.labels(0, 1, 2, 3)), Minibatch::labels))
          .containsExactly(0L, 1L, 2L, 3L);
      assertThat(first(options.seeds(Seeds.nodesByRow(1)), Minibatch::nodes))
          .containsExactly(1L, 0L);
      assertThat(first(options.sample(Sampler.neighbor(9).ignoringTime()), Minibatch::nodes))
          .hasSize(5);
    }
  }

  /** Node 1 is a seed at three times, and node 2 at one. The task is not split by time. */
  @Test
  void aNodeThatRepeatsHasTheLabelOfEachTime() {
    long[][] nodes = {{1}, {1}, {2}};
    TypedGraph graph =
        new TypedGraph()
            .withNodes("n", 3)
            .withEdges("n:e:n", List.of(new Edge(0, 1, 1, 5), new Edge(2, 1, 1, 15)))
            .withSeeds(
                "t",
                null,
                Split.TRAIN,
                "n",
                new SeedRows(nodes, new long[] {7, 8, 9}, new long[] {10, 20, 10}))
            .withSeeds(
                "t",
                null,
                Split.TEST,
                "n",
                new SeedRows(new long[][] {{1}}, new long[] {6}, new long[] {30}));
    try (GraphDataset data = graph.write(folder)) {
      LoaderBuilder options = Loader.on(data).sample(Sampler.neighbor(9)).shuffle(false).edgeIds();
      assertThat(first(options, batch -> batch.edgeIds(0))).containsExactlyInAnyOrder(0L, 0L, 1L);

      Seeds listed = Seeds.nodesByRow(1, 1, 2, 1, 2, 0).times(30, 20, 20, 25, 10, 10);
      assertThat(first(options.seeds(listed), Minibatch::labels))
          .containsExactly(6L, 8L, -1L, -1L, 9L, -1L);
      assertThat(first(options.seeds(Seeds.nodesByRow(2)), Minibatch::seedTimes))
          .containsExactly(10L);
      assertThatThrownBy(() -> options.seeds(Seeds.nodesByRow(2, 1)).build())
          .hasMessageContaining("row 1 of 'n' is a seed of task 't' several times");
      assertThat(first(options.seeds(Seeds.nodesByRow(2, 1)).asOf(20), Minibatch::labels))
          .containsExactly(-1L, 8L);
    }
  }

  @Test
  void aListedEdgeIsHiddenEvenIfItsTimeIsLaterThanTheGraphs() {
    TypedGraph graph =
        new TypedGraph()
            .withNodes("n", 3)
            .withEdges("n:e:n", List.of(new Edge(0, 1, 1, 5), new Edge(2, 1, 1, 6)));
    try (GraphDataset data = graph.write(folder)) {
      Seeds edge = Seeds.edgesByRow(new long[] {0}, new long[] {1}).times(9);
      LoaderBuilder options = Loader.on(data).seeds(edge).sample(Sampler.neighbor(9)).edgeIds();
      assertThat(first(options, batch -> batch.edgeIds(0))).containsExactly(1L);
    }
  }

  @Test
  void aStoredLinkTaskWhoseTestEdgesAreInTheGraphIsRefused() {
    TypedGraph graph = new TypedGraph().withNodes("n", 3);
    graph.job = Map.of("seed", 0);
    graph.withEdges("n:e:n", List.of(new Edge(0, 1), new Edge(2, 1)));
    for (long source : new long[] {1, 2}) {
      SeedRows edge = new SeedRows(new long[][] {{source, 1}}, null, null);
      graph.withSeeds("from " + source, "link_prediction", Split.TEST, "n:e:n", edge);
    }
    try (GraphDataset data = graph.write(folder)) {
      LoaderBuilder options = Loader.on(data).test();
      assertThat(first(options.task("from 1"), Minibatch::seeds)).containsExactly(1L, 1L);
      assertThatThrownBy(options.task("from 2")::build).hasMessageContaining("keep_held_out_edges");
    }
  }

  @Test
  void aListedNegativeFromTheFutureIsRefused() {
    try (GraphDataset data = papers()) {
      Seeds edge = Seeds.edgesByRow(new long[] {0}, new long[] {1}).times(20);
      LoaderBuilder options = Loader.on(data).seeds(edge.negativesByRow(new long[][] {{2}}));
      assertThat(first(options, Minibatch::negatives)).containsExactly(2L);
      assertThatThrownBy(options.seeds(edge.negativesByRow(new long[][] {{3}}))::build)
          .hasMessageContaining("row 3 of 'n', exists only from 30");
    }
  }

  @Test
  void ranksFillTheLastStepOfTrainingSeedsOnly() {
    try (GraphDataset data = papers()) {
      LoaderBuilder second = Loader.on(data).batchSize(3).rank(1, 2);
      assertThat(first(second, Minibatch::seeds)).hasSize(3);
      assertThat(first(second.copyFor(data).test(), Minibatch::seeds)).isEmpty();
      assertThat(first(second.copyFor(data).allNodes().shuffle(false), Minibatch::seeds))
          .containsExactly(3L, 4L);
    }
  }

  @Test
  void featuresDoNotChangeTheOrderOfSeeds() {
    try (GraphDataset data = TypedGraph.random(1, 3, 5).write(folder)) {
      LoaderBuilder all = Loader.on(data).allNodes().batchSize(50).sample(Sampler.neighbor(2));
      assertThat(each(all.copyFor(data).features(), Minibatch::nodes))
          .isEqualTo(each(all, Minibatch::nodes));
    }
  }

  @Test
  void theBuilderHasTheDefaultsOfTheOtherFrontEnds() {
    try (GraphDataset data = TypedGraph.random(2, 3, 5).write(folder)) {
      LoaderBuilder named = LoaderOptions.ofKeywords(Map.of()).builder(data, null, note -> {});
      assertThat(Loader.on(data).tensors()).isEqualTo(named.tensors());
      assertThat(named.tensors()).extracting(TensorSpec::name).contains("labels", "a/x");
      assertThat(each(Loader.on(data), Minibatch::nodes)).isEqualTo(each(named, Minibatch::nodes));
    }
  }
}
