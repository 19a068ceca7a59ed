package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.graphfeed.dataset.Split;
import io.graphfeed.loader.TypedGraph.Edge;
import io.graphfeed.loader.TypedGraph.SeedRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What random walks must give on small graphs, worked out by hand. */
abstract class WalkCases extends Contract {
  /** The visit counts of the first node's neighbours, by their global numbers. */
  private Map<Long, Long> visits(TypedGraph graph, String scenario) {
    Map<Long, Long> visits = new LinkedHashMap<>();
    forBatches(
        graph,
        scenario + " ordered batch=100",
        1,
        batch -> {
          long[] nodes = batch.nodes().toLongArray();
          long[] sources = batch.indices(0).toLongArray();
          long[] counts = batch.visitCounts(0).toLongArray();
          for (int edge = 0; edge < batch.indptr(0).toLongArray()[1]; edge++) {
            visits.put(nodes[(int) sources[edge]], counts[edge]);
          }
        });
    return visits;
  }

  @Test
  void walksRoundACycleSkipTheirStartAndTiesGoToTheNearest() {
    List<Edge> cycle = List.of(new Edge(3, 0), new Edge(2, 3), new Edge(1, 2), new Edge(0, 1));
    assertThat(visits(oneType(4, cycle), "walks=7,5 fanout=-1"))
        .containsExactly(Map.entry(3L, 14L), Map.entry(2L, 7L), Map.entry(1L, 7L));
    assertThat(visits(oneType(4, cycle), "walks=7,5 fanout=2")).containsOnlyKeys(3L, 2L);
  }

  @Test
  void visitsFollowTheChancesOfAUniformWalk() {
    List<Edge> edges =
        List.of(new Edge(1, 0), new Edge(2, 0), new Edge(3, 1), new Edge(3, 2), new Edge(4, 2));
    Map<Long, Long> visits = visits(oneType(5, edges), "walks=1024,2 fanout=-1");
    // The margin is four standard deviations.
    Map.of(1L, 512L, 2L, 512L, 3L, 768L, 4L, 256L)
        .forEach((node, mean) -> assertThat(visits.get(node)).isCloseTo(mean, within(64L)));
  }

  @Test
  void noStepTakesAnEdgeFromTheFutureOrBeforeTheWindow() {
    TypedGraph graph =
        oneType(8, List.of(new Edge(1, 0, 1, 5), new Edge(2, 0, 1, 11), new Edge(3, 1, 1, 12)))
            .withEdges(
                "n:f:n",
                List.of(new Edge(4, 1, 1, 9), new Edge(5, 1, 1, 20), new Edge(6, 4, 1, 1)));
    assertThat(visits(graph, "walks=50,3 fanout=-1 as_of=10"))
        .isEqualTo(Map.of(1L, 50L, 4L, 50L, 6L, 50L));
    assertThat(visits(graph, "walks=50,3 fanout=-1 as_of=10 window=6"))
        .isEqualTo(Map.of(1L, 50L, 4L, 50L));
  }

  /** So many parallel edges are excluded that nearly every step has to count the others. */
  @Test
  void noStepTakesASeedEdgeOrItsReverse() {
    List<Edge> edges = new ArrayList<>(List.of(new Edge(2, 0), new Edge(3, 0), new Edge(1, 4)));
    IntStream.range(0, 100).forEach(i -> edges.addAll(List.of(new Edge(1, 0), new Edge(4, 2))));
    SeedRows seeds = new SeedRows(new long[][] {{0, 1}, {4, 2}}, null, null);
    TypedGraph graph =
        oneType(5, edges).withSeeds("links", "link_prediction", Split.TRAIN, "n:e:n", seeds);
    Map<Long, Long> visits = visits(graph, "walks=400,2 fanout=-1");
    assertThat(visits).containsOnlyKeys(2L, 3L);
    assertThat(visits.get(2L)).isCloseTo(200, within(40L)).isEqualTo(400 - visits.get(3L));
  }
}
