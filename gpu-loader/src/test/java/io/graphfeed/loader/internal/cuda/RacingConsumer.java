package io.graphfeed.loader.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.TestGraph;
import io.graphfeed.loader.internal.cuda.driver.Driver;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import java.nio.file.Path;
import java.util.stream.LongStream;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** Only queues its reads of each batch's seeds, so they race with the reuse of the one slot. */
final class RacingConsumer {
  private static final int NODES = 64;
  private static final int BATCH_SIZE = 8;
  static final int BATCH_BYTES = Integer.BYTES * BATCH_SIZE;

  final Loader loader;
  final Gpu gpu;
  private final long seen;

  /** This thread is in the GPU's context until {@code owner} closes. */
  RacingConsumer(Path directory, Scope owner) {
    GraphDataset data = owner.own(TestGraph.random(1, NODES, 1).write(directory));
    loader =
        owner.own(
            Loader.on(data)
                .allNodes()
                .shuffle(false)
                .batchSize(BATCH_SIZE)
                .prefetch(0)
                .device(Device.CUDA)
                .sample(Sampler.neighbor(2))
                .build());
    gpu = owner.own(Gpu.open(0));
    owner.own(gpu.enter());
    seen = owner.own(GpuMemory.pinned(gpu, Integer.BYTES * NODES)).hostAddress();
  }

  void readAsync(long batch, long seeds, CUstream stream) {
    long target = seen + BATCH_BYTES * batch;
    Driver.check(
        JCudaDriver.cuMemcpyDtoHAsync(
            Driver.host(target), Driver.device(seeds), BATCH_BYTES, stream),
        "the consumer's copy");
  }

  void assertReadEveryNodeInOrder(CUstream stream) {
    Driver.check(JCudaDriver.cuStreamSynchronize(stream), "cuStreamSynchronize");
    assertThat(LongStream.range(0, NODES).map(i -> Memory.getInt(seen, i)).toArray())
        .isEqualTo(LongStream.range(0, NODES).toArray());
  }
}
