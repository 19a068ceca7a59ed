package io.graphfeed.loader.internal.sample;

import java.util.List;

/** A sampler's GPU code: the memory that its kernels need, and their launches for one hop. */
public interface SamplingKernel {
  /** The scratch memory for a hop with room for this many nodes to start from, and edges. */
  default long scratchBytes(int hop, long nodes, long edges) {
    return 0;
  }

  /** Constant tables, which are copied to the GPU once. */
  default List<int[]> tables() {
    return List.of();
  }

  /**
   * Queues kernels that scan the segments' edge counts with {@code edge_scan.cuh}, resolve the
   * previous stage, and add each edge's source. They are recorded once and replayed for each batch.
   */
  void queue(GpuHop hop);
}
