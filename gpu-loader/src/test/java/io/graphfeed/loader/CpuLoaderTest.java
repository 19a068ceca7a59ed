package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.StoredArray;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class CpuLoaderTest extends LoaderContract {
  @Override
  LoaderBuilder place(LoaderBuilder builder) {
    return builder.device(Device.CPU).threads(4);
  }

  @Test
  void checksumsDependOnSeedAndEpochButNotOnThreads() {
    LoaderBuilder options = smallLoader();
    List<Long> checksums = checksums(options.threads(1), 0);
    assertThat(checksums).doesNotHaveDuplicates().isEqualTo(checksums(options.threads(8), 0));
    assertThat(checksums).doesNotContainAnyElementsOf(checksums(options, 1));
    assertThat(checksums).doesNotContainAnyElementsOf(checksums(options.seed(1), 0));
  }

  @Test
  void theChecksumCoversFeatureBytes() {
    List<Long> before = checksums(smallLoader(), 0);
    data.close();
    Arrays.stream(graph.features.get("f8")).forEach(row -> row[7] ^= 1);
    assertThat(checksums(options(graph, 8, 3, 2), 0)).doesNotContainAnyElementsOf(before);
  }

  private static List<Long> checksums(LoaderBuilder options, int epoch) {
    List<Long> checksums = new ArrayList<>();
    try (Loader loader = options.build()) {
      loader.epoch(epoch).forEach(batch -> checksums.add(batch.checksum()));
    }
    return checksums;
  }

  @ParameterizedTest
  @NullSource
  @EnumSource(names = {"LOOKAHEAD", "S3_FIFO"})
  void aBatchAllocatesOnlyItsHandle(CachePolicy policy) {
    int batches = 2000;
    LoaderBuilder options = options(TestGraph.random(1, 500, batches).withFeature(8), 1, 5, 5);
    if (policy != null) {
      options.cpuCache(CacheSize.rows(100)).cpuCachePolicy(policy);
    }
    try (Loader loader = options.build()) {
      assertThat(loader.epoch(0)).hasSize(batches);
      long[] workers =
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().startsWith("graphfeed-worker"))
              .mapToLong(Thread::getId)
              .toArray();
      ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long workersBefore = Arrays.stream(threads.getThreadAllocatedBytes(workers)).sum();
      long consumerBefore = threads.getCurrentThreadAllocatedBytes();
      long nodes = 0;
      for (Minibatch batch : loader.epoch(1)) {
        nodes += batch.nodeCount();
      }
      long consumer = threads.getCurrentThreadAllocatedBytes() - consumerBefore;
      long worker = Arrays.stream(threads.getThreadAllocatedBytes(workers)).sum() - workersBefore;
      assertThat(workers).hasSize(4);
      assertThat(nodes).isGreaterThan(batches);
      // The smallest object has 16 bytes.
      assertThat(worker / batches).isLessThan(16);
      assertThat(consumer / batches).isLessThan(48);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"indptr", "indices", "feature"})
  void aFileTruncatedUnderTheLoaderIsAnError(String which) throws IOException {
    try (Loader loader =
        options(TestGraph.random(1, 20_000, 50_000).withFeature(64), 500, 9, 9).build()) {
      StoredArray array =
          which.equals("indptr")
              ? data.indptr()
              : which.equals("indices") ? data.indices() : data.feature("f64");
      Iterator<Minibatch> batches = loader.epoch(0).iterator();
      assertThat(batches.next().seedCount()).isEqualTo(500);
      try (RandomAccessFile file = new RandomAccessFile(array.file().toFile(), "rw")) {
        file.setLength(4096);
      }
      NaiveSampler reference = new NaiveSampler(graph, 500, new int[] {9, 9}, 0);
      assertThatThrownBy(() -> batches.forEachRemaining(batch -> assertMatches(batch, reference)))
          .isInstanceOf(DatasetException.class)
          .hasMessageContainingAll(array.file().toString(), "changed");
    }
  }

  @Test
  void wrongOptionsNameWhatExists() {
    LoaderBuilder options = smallLoader();
    assertInvalid(options.copyFor(data).features("nope"), "[f8]");
    assertInvalid(options.copyFor(data).task("nope"), "[task]");
    assertInvalid(options.copyFor(data).validation(), "[train, test]");
    assertInvalid(options.copyFor(data).allNodes().train(), "excludes");
    assertInvalid(options.copyFor(data).featuresOn(Placement.PINNED), "conflict");
    assertThatThrownBy(() -> Sampler.neighbor(3, -2)).hasMessageContaining("-2");
    assertThatThrownBy(() -> options.batchSize(0)).hasMessageContaining("batch size");
  }

  private static void assertInvalid(LoaderBuilder options, String text) {
    assertThatThrownBy(options::build)
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining(text);
  }

  @Test
  void autoFallsBackAndSaysWhyButCudaFails() {
    LoaderBuilder options = smallLoader().gpu(999);
    try (Loader loader = options.device(Device.AUTO).build()) {
      assertThat(loader.device()).isEqualTo(Device.CPU);
      assertThat(loader.plan()).contains("no usable GPU: ");
    }
    assertThatThrownBy(options.device(Device.CUDA)::build).hasMessageContaining("no usable GPU");
  }
}
