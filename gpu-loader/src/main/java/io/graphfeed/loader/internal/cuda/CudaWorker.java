package io.graphfeed.loader.internal.cuda;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.backend.WorkerPool;
import io.graphfeed.loader.internal.cpu.sample.HostSampler;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.features.DiskRowSource;
import io.graphfeed.loader.internal.features.RowGather;
import org.jspecify.annotations.Nullable;

/** A host thread of the CUDA back end: it samples a mapped graph, and serves the GPU's misses. */
final class CudaWorker implements WorkerPool.Worker<CudaSlot> {
  private final Scope scope = new Scope();
  private final @Nullable HostSampler sampler;
  private final DiskRowSource disk;
  private final RowGather gather = new RowGather();

  CudaWorker(CudaBackend backend) {
    scope.own(backend.gpu.enter());
    CudaStreams.ignoreOthersCaptures();
    sampler =
        backend.layout().graphOn() == Placement.CPU
            ? scope.own(new HostSampler(backend.recipe, backend.files))
            : null;
    disk = scope.own(new DiskRowSource(backend.files.onDisk()));
  }

  @Override
  public void sample(CudaSlot slot) {
    slot.sampleWith(requireNonNull(sampler));
  }

  @Override
  public void plan(CudaSlot slot) {
    slot.fetcher().planAsync(slot);
  }

  @Override
  public void finish(CudaSlot slot) {
    slot.fetcher().serve(slot, disk, gather);
  }

  @Override
  public void close() {
    scope.close();
  }
}
