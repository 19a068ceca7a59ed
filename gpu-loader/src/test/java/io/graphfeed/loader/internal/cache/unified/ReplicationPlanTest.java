package io.graphfeed.loader.internal.cache.unified;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReplicationPlanTest {
  private static final int ROWS = 400;

  private static double skewed(long rows) {
    return Math.sqrt((double) rows / ROWS);
  }

  private static ReplicationPlan best(List<Long> slots, double peerCost) {
    return ReplicationPlan.best(
        slots, ROWS, ReplicationPlanTest::skewed, new ReplicationPlan.Costs(0.02, peerCost, 1));
  }

  @Test
  void fasterLinksStripeMore() {
    List<Long> slots = List.of(40L, 40L, 40L, 40L);
    assertThat(best(slots, 1).striped()).isZero();
    assertThat(best(slots, 0.02).replicated()).isZero();
    assertThat(best(slots, 0.5).replicated()).isStrictlyBetween(0L, best(slots, 0.7).replicated());
  }

  @Test
  void rowsThatFitEverywhereAreReplicated() {
    assertThat(best(List.of(400L, 400L), 0.125)).isEqualTo(new ReplicationPlan(ROWS, 0, 1, 0));
  }

  /** Follows every GPU's location for every row to a model of the slots. */
  @Test
  void dealtRowsAreWhereTheirLocationsSay() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<Long> slots =
          random.longs(1 + random.nextInt(8), 1, 2 + random.nextInt(ROWS)).boxed().toList();
      ReplicationPlan plan = best(slots, random.nextDouble());
      List<Integer> ranks = new ArrayList<>(IntStream.range(0, ROWS).boxed().toList());
      Collections.shuffle(ranks, random);
      GpuSlotAssigner assigner = new GpuSlotAssigner(plan, slots);
      List<List<Integer>> memory =
          Stream.<List<Integer>>generate(ArrayList::new).limit(slots.size()).toList();
      double fromHost = 0;
      for (int row = 0; row < ROWS; row++) {
        int rank = ranks.get(row);
        assertThat(assigner.assign(row, rank)).isEqualTo(rank < plan.cached());
        fromHost += check(assigner, memory, row) ? 0 : skewed(rank + 1L) - skewed(rank);
      }
      assertThat(fromHost).isCloseTo(plan.host(), within(1e-9));
      for (int gpu = 0; gpu < slots.size(); gpu++) {
        long used = memory.get(gpu).size();
        assertThat(used)
            .as("seed %d", seed)
            .isBetween(plan.cached() < ROWS ? slots.get(gpu) : 0, slots.get(gpu));
      }
    }
  }

  /** Stores the row, and returns whether the GPUs read it from one of them. */
  private static boolean check(GpuSlotAssigner assigner, List<List<Integer>> memory, int row) {
    IntStream.range(0, memory.size())
        .filter(assigner::holds)
        .forEach(gpu -> memory.get(gpu).add(row));
    int holder = 0;
    for (int gpu = 0; gpu < memory.size(); gpu++) {
      int index = (int) (assigner.location(gpu) >> GpuSlotAssigner.HOLDER_BITS);
      holder = (int) (assigner.location(gpu) & 0xFF);
      assertThat(holder == 0 ? index : memory.get(holder - 1).get(index)).isEqualTo(row);
      assertThat(holder == gpu + 1).isEqualTo(assigner.holds(gpu));
    }
    return holder != 0;
  }

  @Test
  void cliquesNeedLinksBothWaysAndHaveAtMostEight() {
    List<Integer> pool = IntStream.range(0, 11).boxed().toList();
    assertThat(GpuCliques.of(9, pool, (from, to) -> true)).containsExactly(8, 9, 10);
    assertThat(GpuCliques.of(3, pool, (from, to) -> from % 4 == to % 4)).containsExactly(3, 7);
    assertThat(GpuCliques.of(3, pool, (from, to) -> from < to)).containsExactly(3);
  }
}
