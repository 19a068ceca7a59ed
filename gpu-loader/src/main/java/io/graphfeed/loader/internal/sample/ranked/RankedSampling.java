package io.graphfeed.loader.internal.sample.ranked;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.loader.internal.graph.EdgeWeights;
import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.HopSize;
import io.graphfeed.loader.internal.sample.InEdgeDraws;
import io.graphfeed.loader.internal.sample.SamplingKernel;
import io.graphfeed.loader.internal.sample.SamplingMethod;
import io.graphfeed.loader.internal.sample.Segments;
import java.util.Optional;

/** Sampling that gives each in-edge a random priority, and takes the edges with the smallest. */
public enum RankedSampling implements SamplingMethod {
  /** LABOR: an edge's random number belongs to its source, so nodes agree on their sources. */
  BY_SOURCE,

  /** Each edge has its own random number. Only segments with weights or exclusions are ranked. */
  BY_EDGE;

  /** The most in-edges of one node that are ranked. */
  static final int MAX_DEGREE = Integer.MAX_VALUE;

  @Override
  public void check(HopPlan plan) {
    require(
        plan.dataset.maxInDegree() <= MAX_DEGREE,
        "LABOR, weights and exclusion read every in-edge of a node, up to %d, and one node has %d;"
            + " use uniform neighbour sampling",
        MAX_DEGREE,
        plan.dataset.maxInDegree());
    if (plan.options.weightFeature != null) {
      EdgeWeights.check(plan.dataset, plan.options.weightFeature);
    } else {
      require(
          !plan.options.weighted || plan.dataset.weights().isPresent(),
          "the dataset has no weights; build one with a weight column, or weigh by an edge"
              + " feature");
    }
  }

  @Override
  public HopSize size(HopPlan plan, int hop) {
    return HopSize.ofInEdges(plan, hop);
  }

  @Override
  public InEdgeDraws onHost(Segments segments) {
    return new RankedDraws(segments, this == BY_SOURCE);
  }

  @Override
  public Optional<SamplingKernel> kernel(HopPlan plan) {
    return Optional.of(new RankedKernel(plan, this == BY_SOURCE));
  }

  /** What stands for a hop in the key of LABOR's variates. */
  static int variateLayer(HopPlan plan, int hop) {
    return plan.options.layerDependency ? 0 : hop;
  }

  @Override
  public String toString() {
    return this == BY_SOURCE ? "layerNeighbor" : "neighbor";
  }
}
