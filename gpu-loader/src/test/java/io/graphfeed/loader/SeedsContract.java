package io.graphfeed.loader;

import static io.graphfeed.loader.NamedGraph.ITEMS;
import static io.graphfeed.loader.NamedGraph.USERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.InvalidOptionException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeds that a caller lists, as every device must take them. */
abstract class SeedsContract {
  private static GraphDataset data;

  @BeforeAll
  static void write(@TempDir Path directory) throws IOException {
    data = NamedGraph.write(directory);
  }

  @AfterAll
  static void close() {
    data.close();
  }

  abstract Device device();

  private LoaderBuilder options(Seeds seeds) {
    return Loader.on(data).device(device()).sample(Sampler.neighbor(2)).seeds(seeds);
  }

  private static void firstBatch(LoaderBuilder options, Consumer<Minibatch> check) {
    try (Loader loader = options.shuffle(false).build()) {
      check.accept(loader.epoch(0).iterator().next());
    }
  }

  @Test
  void idsMatchBySpellingAndKeepTheirOrderAndRepeats() {
    Seeds seeds =
        Seeds.nodesById(List.of("u699", "007", 7, "Zoë 🙂", 7L, " 7", "0"))
            .type("user")
            .labels(1, 2, 3, 4, 5, 6, 1L << 40);
    firstBatch(
        options(seeds),
        batch -> {
          assertThat(batch.seeds("user").rows().toLongArray())
              .containsExactly(699, 1, 0, 2, 0, 4, 5);
          assertThat(batch.originalIds("user"))
              .containsExactly("u699", "007", "7", "Zoë 🙂", " 7", "0");
          assertThat(batch.labels().toLongArray()).containsExactly(1, 2, 3, 4, 5, 6, 1L << 40);
        });
  }

  @Test
  void typesComeInTheDatasetsOrder() {
    Seeds users = Seeds.nodesByRow(9, 3).type("user").labels(new float[][] {{1, -2}, {3, 4}});
    Seeds items = Seeds.nodesById(List.of("4")).type("item").labels(new float[][] {{0.5f, 6}});
    firstBatch(
        options(users.and(items)),
        batch -> {
          assertThat(batch.seeds().toLongArray()).containsExactly(4, ITEMS + 9, ITEMS + 3);
          assertThat(batch.labels().shape()).containsExactly(3, 2);
          assertThat(batch.labels().toFloatArray()).containsExactly(0.5f, 6, 1, -2, 3, 4);
        });
  }

  @Test
  void edgesKeepTheirNegatives() {
    Seeds byId =
        Seeds.edgesById(List.of(3, 0), List.of("NA", "007"))
            .negativesById(List.of(List.of("u9", "7", "u9"), List.of("0", "u8", "a'b`c")));
    Seeds byRow =
        Seeds.edgesByRow(new long[] {3, 0}, new long[] {6, 1})
            .negativesByRow(new long[][] {{9, 0, 9}, {5, 8, 3}});
    for (Seeds seeds : List.of(byId, byRow)) {
      firstBatch(
          options(seeds),
          batch -> {
            SeedView view = batch.seeds(NamedGraph.LIKES);
            assertThat(view.rows().toLongArray()).containsExactly(3, 6, 0, 1);
            assertThat(view.negatives().shape()).containsExactly(2, 3);
            assertThat(view.negatives().toLongArray()).containsExactly(9, 0, 9, 5, 8, 3);
          });
    }
  }

  @Test
  void timesLimitWhatEachSeedSees(@TempDir Path directory) {
    List<TypedGraph.Edge> edges =
        List.of(new TypedGraph.Edge(1, 0, 1, 10), new TypedGraph.Edge(2, 0, 1, 20));
    try (GraphDataset timed =
        new TypedGraph().withNodes("n", 3).withEdges("n:e:n", edges).write(directory)) {
      firstBatch(
          options(Seeds.nodesByRow(0, 0, 0).times(20, 9, 10))
              .copyFor(timed)
              .sample(Sampler.inSubgraph().temporal()),
          batch -> assertThat(batch.indptr(0).toLongArray()).containsExactly(0, 2, 2, 3));
    }
  }

  @Test
  void noSeedsAreAnEmptyEpoch() {
    try (Loader loader = options(Seeds.nodesById(List.of()).type("user")).build()) {
      assertThat(loader.epoch(0)).isEmpty();
    }
  }

  @Test
  void unknownNodesAreCountedAndShown() {
    assertThatThrownBy(options(Seeds.nodesById(List.of("07", "7", "x", "07")).type("user"))::build)
        .isExactlyInstanceOf(GraphFeedException.class)
        .hasMessageContainingAll("3 of the seeds' ids", "'user', such as '07', 'x';");
    List<String> notRows = List.of("4", "5", "04", "-1", "+1", "1.0", "", "9".repeat(30));
    assertThatThrownBy(options(Seeds.nodesById(notRows).type("item"))::build)
        .hasMessageContainingAll("7 of the seeds' ids", "'5', '04', '-1', '+1', '1.0';");
    assertThatThrownBy(options(Seeds.nodesByRow(0, -1, USERS.size()).type("user"))::build)
        .hasMessageContainingAll("2 of the seeds' rows", "[-1, 700]");
    Seeds edge = Seeds.edgesByRow(new long[] {0}, new long[] {600});
    assertThatThrownBy(options(edge.negativesByRow(new long[][] {{1L << 32}}))::build)
        .hasMessageContainingAll("'user'", "[4294967296]");
  }

  @Test
  void seedsThatMakeNoSenseAreRefused() {
    Seeds users = Seeds.nodesByRow(1, 2).type("user");
    Seeds edges = Seeds.edgesByRow(new long[2], new long[2]);
    refused(() -> users.labels(1), "2 seeds, but 1 labels");
    refused(() -> users.times(1, 2, 3), "2 seeds, but 3 times");
    refused(() -> Seeds.edgesByRow(new long[2], new long[1]), "2 seeds, but 1 destinations");
    refused(() -> users.negativesByRow(new long[2][1]), "only seeds that are edges");
    refused(() -> edges.negativesByRow(new long[][] {{1}, {1, 2}}), "same number of negatives");
    refused(() -> users.labels(new float[2][0]), "1 or more");
    refused(() -> users.and(edges), "(nodes) and others (edges)");
    refused(() -> users.and(users.labels(1, 2)), "(nodes, classes)");
    refused(() -> users.and(users).times(1, 2), "before joining");
    refused(() -> Seeds.nodesById(List.of(7.0)), "not class java.lang.Double");
    refused(() -> Seeds.nodesById(Arrays.asList("a", null)), "not null");
    refused(options(users.times(1, 2))::validate, "have no times");
    refused(options(users.and(users))::validate, "in one list");
    refused(options(Seeds.nodesByRow(1))::validate, "name the node type");
    refused(options(users.type("usr"))::validate, "did you mean 'user'");
    refused(options(users).allNodes()::validate, "seeds");
  }

  private static void refused(ThrowingCallable call, String words) {
    assertThatThrownBy(call).isInstanceOf(InvalidOptionException.class).hasMessageContaining(words);
  }
}
