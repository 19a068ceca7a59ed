package io.graphfeed.loader.internal.cuda.sample;

import io.graphfeed.loader.internal.cuda.CudaBackend;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import jcuda.driver.CUstream;

/** All the work that samples one batch, in the order of {@code batch.cuh}. */
final class SamplingGraph {
  private final SamplingWorkspace scratch;
  private final SeedKernels seeds;
  private final HopKernels hops;
  private final TypeSplitKernels split;

  SamplingGraph(CudaBackend backend, ControlBlock control, BatchBuffers out) {
    scratch = new SamplingWorkspace(backend, control, out);
    seeds = new SeedKernels(scratch);
    hops = new HopKernels(backend, scratch);
    split = new TypeSplitKernels(scratch);
    // Their tables were uploaded on it.
    GpuMemory.awaitDefaultStream();
  }

  void queue(CUstream stream) {
    scratch.control.uploadAsync(stream);
    scratch.emptyNodeTable(stream);
    seeds.queue(split, stream);
    compact(0, stream);
    for (int hop = 0; hop < scratch.recipe.hops(); hop++) {
      hops.queue(hop, seeds.hiddenEdges(), stream);
      compact(hop + 1, stream);
    }
    split.queue(hops, stream);
    scratch.control.downloadAsync(stream);
  }

  private void compact(int stage, CUstream stream) {
    long items = scratch.out.capacity.items(stage);
    scratch.scan("count_new_nodes", "number_new_nodes", items, stream, scratch.stage(stage));
  }
}
