package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.loader.TypedGraph.Edge;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Wrong options, and questions that a batch cannot answer, are refused with the cause. */
class SamplingOptionsTest extends Contract {
  private static void assertRefused(ThrowingCallable call, String... words) {
    assertThatThrownBy(call)
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContainingAll(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          recent labor                                        | recent
          window=0                                            | window
          window=-3                                           | window
          temporal plain as_of=3                              | times
          temporal task=all                                   | asOf
          as_of=3 ignore_time                                 | ignores time
          weight plain                                        | weights
          weight=strenth                                      | strength
          mask=nothing                                        | nothing
          types=3,5 weight=e                                  | one number per edge
          types=3,5 r0=1,2,3                                  | hops
          types=3,5 r0=1,-2                                   | -2
          types=3,5 edge_features=e                           | perEdgeType
          types=3,5 per_type edge_features=x                  | a:r2:a/e
          types=3,5 features=d/x                              | c/x
          negatives=2                                         | edges
          exclude=seeds                                       | edges
          task=links negatives=0                              | negatives
          task=links negatives=2147483647                     | negatives
          types=3,5 task=links reverse=r2                     | a:r2:a
          induced disjoint                                    | disjoint
          induced temporal                                    | future
          induced history                                     | future
          induced walks=2,2                                   | cannot be induced
          bidirectional walks=2,2                             | cannot be bidirectional
          walks=0,2                                           | number of walks
          walks=2,0                                           | walk length
          walks=1025,2                                        | 2048 steps
          walks=65536,65536                                   | 2048 steps
          walks=2,2 replace                                   | replacement
          walks=2,2 weight                                    | weights
          walks=2,2 mask=mask                                 | masks
          walks=2,2 recent                                    | most recent
          walks=2,2 dependency=2                              | layerNeighbor
          walks=2,2 edge_ids                                  | edge ids
          walks=2,2 edge_features=e                           | edge ids
          walks=2,2 types=3,5 r0=1,1                          | per edge type
          """)
  void wrongOptionsAreRefusedBeforeAnyBatch(String options, String cause) {
    Scenario scenario = new Scenario("task=nodes " + options);
    TypedGraph graph = scenario.randomGraph();
    try (GraphDataset data = graph.write(directory)) {
      assertRefused(() -> scenario.applyTo(place(Loader.on(data))).build().close(), cause);
    }
  }

  @Test
  void anUnknownEdgeTypeIsAnsweredWithTheKnownOnes() {
    try (GraphDataset data = TypedGraph.random(1, 2, 3).write(directory)) {
      LoaderBuilder options = place(Loader.on(data)).task("links").sample(Sampler.neighbor(2));
      Consumer<LoaderBuilder> refused = wrong -> assertRefused(wrong::build, "b:typo:a", "b:r0:a");
      refused.accept(options.copyFor(data).sample(Sampler.neighbor(2).fanout("b:typo:a", 1)));
      refused.accept(options.copyFor(data).reverseType("b:typo:a", "a:r1:b"));
      refused.accept(options.copyFor(data).reverseType("a:r1:b", "b:typo:a"));
    }
  }

  @Test
  void oneEdgeListHasNoHops() {
    forBatches(
        TypedGraph.random(1, 1, 1),
        "induced batch=100",
        1,
        batch -> assertRefused(() -> batch.indices(0), "induced", "one edge list"));
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 5, 1", "1, 0, 6, 1", "1, 0, 5, 2"})
  void aTwinWithOtherEdgesHasNoIdsForTheAddedOnes(
      int source, int destination, long time, int copies) {
    TypedGraph graph =
        new TypedGraph()
            .withNodes("n", 2)
            .withEdges("n:e:n", List.of(new Edge(0, 1, 1, 5)))
            .withEdges(
                "n:rev_e:n", Collections.nCopies(copies, new Edge(source, destination, 1, time)));
    try (GraphDataset data = graph.write(directory)) {
      LoaderBuilder options =
          place(Loader.on(data)).sample(Sampler.neighbor(2).subgraph(Subgraph.BIDIRECTIONAL));
      options.build().close();
      assertRefused(options.edgeIds()::build, "n:rev_e:n", "the same edges");
    }
  }

  @Test
  void aBatchSaysWhichOptionItLacks() {
    forBatches(
        TypedGraph.random(1, 2, 3),
        "task=links batch=100",
        1,
        batch -> {
          assertRefused(batch::negatives, "negatives");
          assertRefused(batch::labels, "labels");
          assertRefused(() -> batch.visitCounts(0), "random walks");
          assertRefused(batch::nodeTimes, "temporal");
          assertRefused(batch::indices, "directional");
          assertRefused(batch::batch, "disjoint");
          assertRefused(batch::seedTimes, "temporal");
          assertRefused(() -> batch.edgeIds(0), "edgeIds");
          assertRefused(() -> batch.edgeFeature(0, "b:r0:a/e"), "b:r0:a/e");
          assertRefused(() -> batch.block(0, "b:r0:a").indptr(), "perEdgeType");
          assertRefused(() -> batch.nodes("z"), "'z'", "[a, b]");
          assertRefused(() -> batch.seeds("a:r1:b"), "a:r1:b", "b:r0:a");
        });
  }
}
