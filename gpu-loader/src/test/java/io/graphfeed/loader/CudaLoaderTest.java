package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Iterator;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("gpu")
@ExtendWith(NeedsGpu.class)
class CudaLoaderTest {
  @Nested
  class AllOnTheGpu extends LoaderContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.graphOn(Placement.GPU).featuresOn(Placement.GPU);
    }

    @Test
    void autoChoosesTheGpuAndGivesTheCpusChecksums() {
      LoaderBuilder options =
          options(TestGraph.random(5, 30_000, 3000).withFeature(16), 1024, 5, 4);
      options.graphOn(Placement.AUTO).featuresOn(Placement.AUTO);
      try (Loader gpu = options.build();
          Loader cpu = options.device(Device.CPU).build()) {
        assertThat(gpu.device()).isEqualTo(Device.CUDA);
        assertThat(gpu.plan())
            .contains("a GPU was found", "in GPU memory")
            .doesNotContain("pinned");
        Iterator<Minibatch> expected = cpu.epoch(0).iterator();
        for (Minibatch batch : gpu.epoch(0)) {
          assertThat(batch.nodes().onGpu()).isTrue();
          assertThat(batch.checksum()).isEqualTo(expected.next().checksum());
        }
        assertThat(expected.hasNext()).isFalse();
      }
    }
  }

  @Nested
  class AllPinned extends LoaderContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.graphOn(Placement.PINNED).featuresOn(Placement.PINNED);
    }
  }

  @Nested
  class FeaturesPinnedWithBuffersThatOverflow extends LoaderContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.graphOn(Placement.GPU).featuresOn(Placement.PINNED).firstGpuBufferBytes(0);
    }
  }

  @Nested
  class GraphPinnedAndCachedWithBuffersThatOverflowLater extends LoaderContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.gpuGraphCache(900).featuresOn(Placement.GPU).firstGpuBufferBytes(4000);
    }
  }

  @Nested
  class PinnedFeaturesBehindTheGpuCache extends LoaderContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder.graphOn(Placement.GPU).gpuCache(CacheSize.rows(40)).lookahead(2).prewarm(2);
    }
  }

  @Nested
  class BothCachesAndDiskWithBuffersThatOverflow extends LoaderContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder
          .device(Device.CUDA)
          .gpuCache(CacheSize.rows(20))
          .cpuCache(CacheSize.rows(60))
          .lookahead(2)
          .prewarm(0)
          .firstGpuBufferBytes(4000);
    }
  }

  @Nested
  class AllOnTheCpu extends LoaderContract {
    @Override
    LoaderBuilder place(LoaderBuilder builder) {
      return builder
          .device(Device.CUDA)
          .graphOn(Placement.CPU)
          .featuresOn(Placement.CPU)
          .threads(3);
    }
  }
}
