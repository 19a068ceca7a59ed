package io.graphfeed.loader.internal.sample.neighbor;

import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.HopSize;
import io.graphfeed.loader.internal.sample.HostDraws;
import io.graphfeed.loader.internal.sample.InEdgeDraws;
import io.graphfeed.loader.internal.sample.SamplingKernel;
import io.graphfeed.loader.internal.sample.SamplingMethod;
import io.graphfeed.loader.internal.sample.Segments;
import io.graphfeed.loader.internal.sample.ranked.RankedSampling;
import java.util.Optional;

/**
 * Uniform neighbour sampling. A node with excluded in-edges cannot draw by offset, so it draws by
 * priority instead.
 */
public enum NeighborSampling implements SamplingMethod {
  UNIFORM;

  @Override
  public void check(HopPlan plan) {
    if (plan.excludes) {
      RankedSampling.BY_EDGE.check(plan);
    }
  }

  @Override
  public HopSize size(HopPlan plan, int hop) {
    return HopSize.ofInEdges(plan, hop);
  }

  @Override
  public HostDraws onHost(Segments segments) {
    return new NeighborDraws(segments);
  }

  @Override
  public Optional<SamplingKernel> kernel(HopPlan plan) {
    return plan.excludes
        ? RankedSampling.BY_EDGE.kernel(plan)
        : Optional.of(hop -> InEdgeDraws.queueKernels(plan, hop));
  }

  @Override
  public String toString() {
    return "neighbor";
  }
}
