package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How ranks share an epoch, and how it is resumed, wherever the batches are made. */
abstract class RanksContract {
  private static final int EPOCH = 1;

  @TempDir Path directory;
  private TestGraph graph;
  private GraphDataset data;

  /** A seed's label tells its place in the set. */
  private record Seen(long number, List<Long> labels, long checksum) {}

  abstract LoaderBuilder place(LoaderBuilder builder);

  @AfterEach
  void closeDataset() {
    data.close();
  }

  private LoaderBuilder options(int seeds, int batchSize) {
    graph = TestGraph.random(5, 120, seeds).withFeature(6);
    data = graph.write(directory);
    return place(Loader.on(data))
        .threads(2)
        .batchSize(batchSize)
        .sample(Sampler.neighbor(2, 2))
        .features("f6");
  }

  private List<Seen> take(Epoch epoch) {
    List<Seen> seen = new ArrayList<>();
    for (Minibatch batch : epoch) {
      long[] labels = batch.labels().toLongArray();
      assertIsWhole(batch, labels);
      seen.add(new Seen(batch.number(), Arrays.stream(labels).boxed().toList(), batch.checksum()));
    }
    assertThat(epoch.size()).isEqualTo(seen.size());
    return seen;
  }

  private void assertIsWhole(Minibatch batch, long[] labels) {
    long[] nodes = batch.nodes().toLongArray();
    long[] seeds =
        Arrays.stream(labels)
            .map(label -> graph.seeds[(int) (label - TestGraph.label(0))])
            .toArray();
    assertThat(batch.seeds().toLongArray()).isEqualTo(seeds);
    assertThat(
            Arrays.stream(batch.seedPositions().toLongArray()).map(at -> nodes[(int) at]).toArray())
        .isEqualTo(seeds);
    byte[][] rows = graph.features.get("f6");
    assertThat(batch.feature("f6").toLongArray())
        .isEqualTo(
            IntStream.range(0, 6 * nodes.length)
                .mapToLong(at -> rows[(int) nodes[at / 6]][at % 6] & 0xff)
                .toArray());
    if (labels.length == 0) {
      assertThat(nodes).isEmpty();
      assertThat(batch.indptr(1).toLongArray()).containsExactly(0);
      assertThat(batch.edgeCount()).isZero();
    }
  }

  private List<Seen> run(LoaderBuilder options) {
    try (Loader loader = options.build()) {
      return take(loader.epoch(EPOCH));
    }
  }

  private static List<Long> labelsOf(List<Seen> batches) {
    return batches.stream().flatMap(batch -> batch.labels.stream()).toList();
  }

  /** {@code sizes} has the seeds of each batch, by number. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          4097 | 1024 | 4 | 99 | EMPTY  | 1024 1024 1024 1024 1 0 0 0
          4097 | 1024 | 4 | 99 | PAD    | 1024 1024 1024 1024 1024 1024 1024 1024
          4097 | 1024 | 4 | 99 | DROP   | 1024 1024 1024 1024
          4097 | 1024 | 4 | 99 | UNEVEN | 1024 1024 1024 1024 1
          3    | 1    | 4 | 99 | EMPTY  | 1 1 1 0
          3    | 8    | 2 | 99 | EMPTY  | 3 0
          3    | 8    | 2 | 99 |        | 3 3
          20   | 8    | 2 | 99 |        | 8 8 8 8
          3    | 8    | 2 | 99 | PAD    | 8 8
          3    | 1    | 4 | 99 | DROP   | ''
          3    | 8    | 2 | 99 | UNEVEN | 3
          20   | 8    | 1 | 99 | PAD    | 8 8 8
          20   | 8    | 1 | 99 | DROP   | 8 8
          32   | 8    | 2 | 99 | DROP   | 8 8 8 8
          50   | 8    | 2 | 3  | EMPTY  | 8 8 8 0
          50   | 8    | 2 | 3  | PAD    | 8 8 8 8
          50   | 8    | 2 | 3  | DROP   | 8 8
          """)
  void ranksTakeTheEpochsOrderInTurn(
      int seeds, int batchSize, int ranks, int limit, Remainder remainder, String sizes) {
    LoaderBuilder options = options(seeds, batchSize);
    List<Seen> alone = run(options);
    List<Long> order = labelsOf(alone);
    assertThat(order).hasSize(seeds).doesNotHaveDuplicates();
    options.maxBatches(limit);
    if (remainder != null) {
      options.remainder(remainder);
    }
    List<List<Seen>> byRank =
        IntStream.range(0, ranks).mapToObj(rank -> run(options.rank(rank, ranks))).toList();
    List<Seen> all =
        IntStream.range(0, byRank.stream().mapToInt(List::size).sum())
            .mapToObj(number -> byRank.get(number % ranks).get(number / ranks))
            .toList();

    assertThat(String.join(" ", all.stream().map(b -> "" + b.labels.size()).toList()))
        .isEqualTo(sizes);
    assertThat(options.batchesPerEpoch()).isEqualTo(all.size());
    List<Long> taken = labelsOf(all);
    assertThat(taken)
        .isEqualTo(IntStream.range(0, taken.size()).mapToObj(at -> order.get(at % seeds)).toList());
    for (int number = 0; number < all.size(); number++) {
      Seen batch = all.get(number);
      assertThat(batch.number).isEqualTo(number);
      if (number < alone.size() && batch.labels.equals(alone.get(number).labels)) {
        assertThat(batch).isEqualTo(alone.get(number));
      }
    }
  }

  @Test
  void withNoSeedsNoRankTakesAStep() {
    LoaderBuilder options = options(1, 8).test().rank(1, 3);
    for (Remainder remainder : Remainder.values()) {
      try (Loader loader = options.remainder(remainder).build()) {
        assertThat(loader.epoch(0).totalSize()).isZero();
        assertThat(loader.epoch(0).from(0)).isEmpty();
      }
    }
  }

  @Test
  void sharesStayUnevenUnlessARemainderIsStated() {
    LoaderBuilder options = options(20, 8).share(1, 2);
    assertThat(run(options)).extracting(Seen::number).containsExactly(1L);
    assertThat(run(options.remainder(Remainder.EMPTY)))
        .extracting(Seen::number)
        .containsExactly(1L, 3L);
  }

  @Test
  void aNewLoaderResumesWithTheBatchesOfAnUnbrokenRun() {
    LoaderBuilder options = options(50, 8).sample(Sampler.layerNeighbor(2, 2).batchDependency(3));
    List<Seen> unbroken = new ArrayList<>();
    try (Loader loader = options.build()) {
      IntStream.range(0, 3).forEach(epoch -> unbroken.addAll(take(loader.epoch(epoch))));
    }
    for (int batch : new int[] {1, 5, 7}) {
      try (Loader loader = options.build()) {
        List<Seen> resumed = take(loader.epoch(1).from(batch));
        resumed.addAll(take(loader.epoch(2)));
        assertThat(resumed).isEqualTo(unbroken.subList(7 + batch, 21));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"EMPTY, 9", "UNEVEN, 7"})
  void ranksResumeAtAnyBatchWithNoSeedLostOrRepeated(Remainder remainder, int total) {
    LoaderBuilder options = options(50, 8).remainder(remainder);
    for (int rank = 0; rank < 3; rank++) {
      try (Loader loader = options.rank(rank, 3).build()) {
        List<Seen> unbroken = take(loader.epoch(EPOCH));
        for (int batch = 0; batch <= total; batch++) {
          long first = batch;
          List<Seen> resumed = take(loader.epoch(EPOCH).from(first));
          List<Seen> left = unbroken.stream().filter(seen -> seen.number >= first).toList();
          assertThat(resumed).hasSize(remainder == Remainder.EMPTY ? 3 - batch / 3 : left.size());
          assertThat(resumed.subList(resumed.size() - left.size(), resumed.size())).isEqualTo(left);
          assertThat(labelsOf(resumed)).isEqualTo(labelsOf(left));
        }
        assertThatThrownBy(() -> loader.epoch(0).from(total + 1))
            .isInstanceOf(InvalidOptionException.class)
            .hasMessageContaining("0 to " + total);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"PAD", "DROP"})
  void ranksWithOnlyFullBatchesResumeAtAStep(Remainder remainder) {
    try (Loader loader = options(50, 8).rank(0, 3).remainder(remainder).build()) {
      List<Seen> unbroken = take(loader.epoch(EPOCH));
      assertThat(take(loader.epoch(EPOCH).from(3))).isEqualTo(unbroken.subList(1, unbroken.size()));
      assertThatThrownBy(() -> loader.epoch(EPOCH).from(4))
          .isInstanceOf(InvalidOptionException.class)
          .hasMessageContaining("start from 3 or 6");
    }
  }
}
