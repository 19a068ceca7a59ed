package io.graphfeed.loader.internal.sample;

import java.io.Serializable;
import java.util.Optional;

/**
 * One way to choose a node's neighbours at a hop. The loader does the rest: it picks seeds, numbers
 * nodes, splits batches by type and fetches features. An instance is immutable, and its {@code
 * toString} is its name.
 */
public interface SamplingMethod extends Serializable {
  /** Throws {@code InvalidOptionException} for options or a dataset that it cannot honour. */
  void check(HopPlan plan);

  /** Bounds a hop's edges. Buffers are sized by this, so no batch may exceed it. */
  HopSize size(HopPlan plan, int hop);

  /** Makes the CPU code for one thread. */
  HostDraws onHost(Segments segments);

  /** The GPU code, which gives the same bits. With none, batches are uploaded from the CPU. */
  default Optional<SamplingKernel> kernel(HopPlan plan) {
    return Optional.empty();
  }

  /**
   * Whether it chooses nodes, each with a visit count, instead of stored in-edges. A batch's edges
   * then have no ids or types, and the method itself must keep to each seed's past.
   */
  default boolean countsVisits() {
    return false;
  }
}
