package io.graphfeed.loader.internal.sample;

import io.graphfeed.dataset.GraphFeedException;
import java.util.Arrays;

/**
 * How many edges a hop can add to a batch.
 *
 * @param mostInAll a bound that holds however many nodes the hop starts from
 * @param usualPerNode an estimate, which only decides the first size of the GPU's buffers
 */
public record HopSize(long mostPerNode, long mostInAll, double usualPerNode) {
  /** The most nodes in a batch, and edges in a hop, so that positions are int32 with room. */
  public static final int MAX_COUNT = 1 << 30;

  public static int checkedCount(long count, String what) {
    if (count > MAX_COUNT) {
      throw new GraphFeedException(
          "a batch would have %d %s, and the limit is %d; lower the batch size or the fanout"
              .formatted(count, what, MAX_COUNT));
    }
    return (int) count;
  }

  /** The size of a hop at which each segment takes up to its fanout of stored in-edges. */
  public static HopSize ofInEdges(HopPlan plan, int hop) {
    long[] fanouts = plan.fanouts(hop);
    long[] byNodeType = new long[plan.types.nodeTypes()];
    for (int type = 0; type < (plan.typedSegments ? plan.types.edgeTypes() : 1); type++) {
      byNodeType[plan.types.destination(type)] +=
          fanouts[type] < 0 ? plan.maxDegree : fanouts[type];
    }
    boolean replace = plan.options.replace;
    long sum = Arrays.stream(byNodeType).max().orElse(0);
    long most = replace ? sum : Math.min(sum, plan.maxDegree);
    long edges = plan.dataset.edgeCount();
    double degree = (double) edges / Math.max(1, plan.dataset.nodeCount());
    boolean takesFanout = replace && Arrays.stream(fanouts).allMatch(fanout -> fanout >= 0);
    return new HopSize(
        most,
        replace || plan.repeatsNodes() ? MAX_COUNT : edges,
        takesFanout ? (double) most : Math.min((double) most, degree));
  }

  /** The most edges if the hop starts from this many nodes. */
  public long mostFrom(long nodes) {
    return Math.min(Math.min(MAX_COUNT, mostInAll), nodes * Math.min(MAX_COUNT, mostPerNode));
  }
}
