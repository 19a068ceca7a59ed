package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Frontiers that give a simulated block several tiles, on both sides of the fanout's bound. */
@Tag("gpu")
@ExtendWith(NeedsGpu.class)
class CudaFrontierTest {
  @ParameterizedTest
  @CsvSource({"1, 3", "64, 65", "-1, 0"})
  void aLargeFrontierGivesTheBatchesOfTheCpu(int first, int second, @TempDir Path directory) {
    try (GraphDataset data = TestGraph.random(1, 30_000, 12_007).write(directory)) {
      LoaderBuilder options =
          Loader.on(data).batchSize(12_000).sample(Sampler.neighbor(first, second));
      List<Long> expected = checksums(options.device(Device.CPU));
      assertThat(checksums(options.device(Device.CUDA).graphOn(Placement.GPU)))
          .hasSize(2)
          .isEqualTo(expected);
    }
  }

  private static List<Long> checksums(LoaderBuilder options) {
    List<Long> sums = new ArrayList<>();
    try (Loader loader = options.build()) {
      loader.epoch(0).forEach(batch -> sums.add(batch.checksum()));
    }
    return sums;
  }
}
