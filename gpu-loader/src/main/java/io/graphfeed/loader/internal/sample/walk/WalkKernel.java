package io.graphfeed.loader.internal.sample.walk;

import io.graphfeed.loader.internal.sample.GpuHop;
import io.graphfeed.loader.internal.sample.SamplingKernel;

/** Launches the kernels of {@code walk.cu}, whose struct it mirrors. */
record WalkKernel(RandomWalkSampling method) implements SamplingKernel {
  private static final long NODE_BYTES = 16;

  @Override
  public long scratchBytes(int hop, long nodes, long edges) {
    return NODE_BYTES * nodes + (Long.BYTES + Integer.BYTES) * edges;
  }

  @Override
  public void queue(GpuHop hop) {
    long sources = hop.scratch() + NODE_BYTES * hop.nodes();
    long[] fields = {
      method.walks(), method.length(), hop.scratch(), sources, sources + Long.BYTES * hop.edges()
    };
    // A thread takes a walk, and later counts up to eight visits.
    long threadsPerNode = Math.max(method.walks(), method.visits() / 8);
    hop.launcher().launch(hop.nodes() * threadsPerNode, fields, "take_walks");
    hop.launcher().launch(hop.scanThreads(), fields, "count_walk_edges", "add_walk_edges");
  }
}
