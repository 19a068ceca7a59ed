package io.graphfeed.loader.internal.sample.ranked;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.loader.internal.sample.BatchKeys;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VariatesTest {
  private static final int COUNT = 40_000;

  // Ids past 2^32 fit in no test graph. A wrong quantile would cost only speed, and go unseen.
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 30, 45, 89})
  void eitherHalfOfAnIdGivesVariatesWithTheStatedQuantiles(int degrees) {
    BatchKeys keys = new BatchKeys();
    keys.periodKey = 1;
    keys.nextPeriodKey = 2;
    keys.cosine = (int) (Gaussian.ONE * Math.cos(Math.toRadians(degrees)));
    keys.sine = (int) (Gaussian.ONE * Math.sin(Math.toRadians(degrees)));
    Variates variates = new Variates(COUNT);
    variates.start(keys, 0);
    int[] counting = IntStream.range(0, COUNT).toArray();
    int[] out = new int[COUNT];
    variates.compute(counting, new int[COUNT], COUNT, out);
    assertQuantiles(variates, out);
    variates.compute(new int[COUNT], counting, COUNT, out);
    assertQuantiles(variates, out);
  }

  private static void assertQuantiles(Variates variates, int[] values) {
    for (double share : new double[] {0.01, 0.1, 0.5, 0.9}) {
      long limit = variates.quantile((long) (share * 0x1p32));
      double under =
          (double) Arrays.stream(values).filter(v -> Integer.toUnsignedLong(v) < limit).count();
      double margin = 4 * Math.sqrt(COUNT * share * (1 - share));
      assertThat(under).isBetween(COUNT * share - margin, COUNT * share + margin);
    }
  }
}
