package io.graphfeed.preprocess.internal.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The parts of the sort, at node counts that no test could write to disk. */
class WideGraphTest {
  private static EdgeBlock block(List<EdgeKey> edges, boolean timed) {
    EdgeBlock block =
        new EdgeBlock(0, new LongList(), new LongList(), timed ? Attributes.empty(0) : null);
    for (EdgeKey edge : edges) {
      block.sources().add(edge.source());
      block.destinations().add(edge.destination());
      if (timed) {
        block.attributes().times().add(edge.time());
        block.attributes().flags().add(0);
      }
    }
    return block;
  }

  @Property(tries = 80, seed = "1")
  void rangesAndKeysSortEdgesOfAnyWidth(
      @ForAll @IntRange(max = 40) int bits, @ForAll boolean timed, @ForAll long seed) {
    long nodes = 1L << bits;
    Random random = new Random(seed);
    List<EdgeKey> edges =
        Stream.generate(
                () ->
                    new EdgeKey(
                        random.nextInt(3) == 0 ? nodes / 2 : random.nextLong(nodes),
                        0,
                        timed ? random.nextLong() >> random.nextInt(64) : 0,
                        random.nextLong(nodes)))
            .limit(random.nextBoolean() ? 300 : 40_000)
            .toList();
    EdgeBlock block = block(edges, timed);
    EdgeRanges ranges = new EdgeRanges(edges.subList(0, 100), List.of(), nodes, 50);
    int[] rangeOf = ranges.rangesOf(new HeavyKeys.Divided(block, null), 0, true);
    List<EdgeKey> sorted = new ArrayList<>();
    for (int range = 0; range < ranges.count(); range++) {
      int own = range;
      EdgeBlock part = block.filter(i -> rangeOf[i] == own);
      EdgeBlock result =
          part.size() == 0 ? part : RadixSort.sort(new ArrayList<>(List.of(part)), true);
      for (int i = 0; i < result.size(); i++) {
        sorted.add(
            new EdgeKey(result.destinations().get(i), 0, result.time(i), result.sources().get(i)));
      }
    }
    assertThat(sorted).isEqualTo(edges.stream().sorted(EdgeKey.ORDER).toList());
  }

  @Test
  void aHubIsSpreadOverRanges() {
    List<EdgeKey> hub = IntStream.range(0, 1000).mapToObj(i -> new EdgeKey(7, 0, 0, i)).toList();
    EdgeRanges ranges = new EdgeRanges(hub, List.of(), 1000, 100);
    int[] counts = new int[ranges.count()];
    Arrays.stream(ranges.rangesOf(new HeavyKeys.Divided(block(hub, false), null), 0, true))
        .forEach(range -> counts[range]++);
    assertThat(counts).hasSize(10).containsOnly(100);
  }
}
