package io.graphfeed.loader.internal.cuda.sample;

import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/** Queues all the kernels that sample one batch: its seeds, each hop, and the lists by type. */
final class SamplingGraph {
  private final SamplingWorkspace workspace;
  private final SeedKernels seeds;
  private final HopKernels hops;
  private final @Nullable SubgraphKernels subgraph;
  private final TypeSplitKernels split;

  SamplingGraph(GpuSampler sampler, ControlBlock control, BatchBuffers out) {
    workspace = new SamplingWorkspace(sampler, control, out);
    seeds = new SeedKernels(workspace);
    hops = new HopKernels(workspace);
    subgraph = workspace.recipe.plan.hasOneList() ? new SubgraphKernels(workspace) : null;
    split = new TypeSplitKernels(workspace);
    // Their constant tables were uploaded on the default stream.
    GpuMemory.awaitDefaultStream();
  }

  void queue(CUstream stream) {
    workspace.control.uploadAsync(stream);
    workspace.emptyNodeTable(stream);
    seeds.queue(split, stream);
    compact(0, stream);
    for (int hop = 0; hop < workspace.recipe.hops(); hop++) {
      hops.queue(hop, seeds.excludedEdges(), stream);
      compact(hop + 1, stream);
    }
    if (subgraph != null) {
      subgraph.queue(seeds.excludedEdges(), stream);
    }
    split.queue(subgraph == null ? hops.lists() : subgraph.lists(), stream);
    workspace.control.downloadAsync(stream);
  }

  private void compact(int stage, CUstream stream) {
    long ids = workspace.out.capacity.ids(stage);
    workspace.launch(ids, stream, workspace.stage(stage), "count_new_nodes", "number_new_nodes");
  }
}
