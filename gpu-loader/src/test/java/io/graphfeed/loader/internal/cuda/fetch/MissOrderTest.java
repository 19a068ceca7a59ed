package io.graphfeed.loader.internal.cuda.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.NeedsGpu;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.TestGraph;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No batch shows the order in which its rows were read, so this looks at the fetch's own list. */
@Tag("gpu")
@ExtendWith(NeedsGpu.class)
class MissOrderTest {
  private static final int NODES = 8000;

  @ParameterizedTest
  @ValueSource(ints = {0, 500})
  void pinnedRowsAreReadFromLowAddressesToHigh(int cachedRows, @TempDir Path directory)
      throws Exception {
    try (GraphDataset data = TestGraph.random(2, NODES, 100).withFeature(4).write(directory);
        Loader loader =
            Loader.on(data)
                .sample(Sampler.neighbor(5, 5))
                .features("f4")
                .featuresOn(Placement.PINNED)
                .gpuCache(CacheSize.rows(cachedRows))
                .prewarm(1)
                .build()) {
      Minibatch batch = loader.epoch(0).iterator().next();
      List<Long> missed = missedRows(batch, loader.stats().gpuCache().misses());
      assertThat(missed).hasSizeGreaterThan(500).doesNotHaveDuplicates();
      assertThat(batch.nodes().toLongArray()).contains(missed.toArray(Long[]::new));
      assertThat(missed.stream().map(row -> row / 128).toList()).isSorted();
    }
  }

  private static List<Long> missedRows(Minibatch batch, long count) throws Exception {
    FetchGraphs graphs = (FetchGraphs) field(field(field(batch, "slot"), "fetcher"), "graphs");
    try (Gpu gpu = Gpu.open(0);
        Gpu.Entered unused = gpu.enter();
        HostBuffer host = new HostBuffer(Long.BYTES * count)) {
      long list = (long) field(graphs.lookups.get(0), "missed");
      GpuMemory.download(list, host.address(), Long.BYTES * count);
      return LongStream.range(0, count).mapToObj(i -> Memory.getLong(host.address(), i)).toList();
    }
  }

  private static Object field(Object owner, String name) throws Exception {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
