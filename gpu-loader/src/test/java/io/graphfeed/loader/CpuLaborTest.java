package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.loader.internal.sample.ranked.Gaussian;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CpuLaborTest extends Contract {
  private LoaderBuilder options(GraphDataset data, Sampler sampler, int batchSize) {
    return place(Loader.on(data)).sample(sampler).batchSize(batchSize);
  }

  @Test
  void aDependencyMakesANewSampler() {
    Sampler plain = Sampler.layerNeighbor(3, 2);
    assertThat(plain.batchDependency(8).layerDependency())
        .hasToString("layerNeighbor[3, 2], layer dependency, batch dependency 8");
    assertThat(plain.layerDependency().batchDependency(8))
        .hasToString("layerNeighbor[3, 2], layer dependency, batch dependency 8");
    assertThat(plain).hasToString("layerNeighbor[3, 2]");
  }

  @Test
  void refusesDependenciesThatMeanNothing() {
    assertThatThrownBy(() -> Sampler.neighbor(3).layerDependency())
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("layer dependency needs Sampler.layerNeighbor");
    assertThatThrownBy(() -> Sampler.neighbor(3).batchDependency(2))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("batch dependency needs Sampler.layerNeighbor");
    assertThatThrownBy(() -> Sampler.layerNeighbor(3).batchDependency(0))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("1 or more, not 0");
    assertThatThrownBy(() -> Sampler.layerNeighbor(3, -2)).hasMessageContaining("-2");
  }

  @Test
  void theQuantilesAreThoseOfAnotherMethod() {
    assertThat(Arrays.stream(Gaussian.quantiles()).asLongStream().toArray())
        .isEqualTo(NaiveNormal.QUANTILES);
  }

  @Test
  void theWorkersAllocateNothingPerBatch() {
    int batches = 2000;
    Sampler sampler = Sampler.layerNeighbor(5, 5).batchDependency(7);
    try (GraphDataset data = TestGraph.random(1, 500, batches).write(directory);
        Loader loader = options(data, sampler, 1).build()) {
      assertThat(loader.epoch(0)).hasSize(batches);
      long before = bytesAllocatedByWorkers();
      assertThat(loader.epoch(1)).hasSize(batches);
      assertThat(before).isPositive();
      // The smallest object has 16 bytes.
      assertThat((bytesAllocatedByWorkers() - before) / batches).isLessThan(16);
    }
  }

  private static long bytesAllocatedByWorkers() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("graphfeed-worker"))
        .mapToLong(thread -> threads.getThreadAllocatedBytes(thread.getId()))
        .sum();
  }

  @ParameterizedTest
  @EnumSource(names = {"INT32", "INT64"})
  void sourcesTruncatedUnderTheLoaderAreAnError(DType ids) throws IOException {
    TestGraph graph = TestGraph.random(1, 20_000, 50_000);
    graph.ids = ids;
    try (GraphDataset data = graph.write(directory);
        Loader loader = options(data, Sampler.layerNeighbor(9, 9), 500).build()) {
      // A whole epoch first, so that the fault comes in compiled code.
      assertThat(loader.epoch(0)).hasSize(100);
      try (RandomAccessFile file = new RandomAccessFile(data.indices().file().toFile(), "rw")) {
        file.setLength(4096);
      }
      assertThatThrownBy(() -> loader.epoch(1).forEach(Minibatch::nodeCount))
          .isInstanceOf(DatasetException.class)
          .hasMessageContainingAll(data.indices().file().toString(), "changed");
    }
  }
}
