package io.graphfeed.loader.internal.sample;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.Expand;
import io.graphfeed.loader.internal.graph.EdgeWeights;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.seeds.TimeRule;
import io.graphfeed.loader.internal.settings.SamplerOptions;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.LongStream;

/** A sampler as it applies to one dataset. */
public final class HopPlan {
  /** The most in-edges of one node that are ranked. */
  public static final int MAX_RANKED_DEGREE = Integer.MAX_VALUE;

  public final SamplerOptions options;
  public final TimeRule time;

  /** Whether all edges of a segment have one type. */
  public final boolean typedSegments;

  /** Segments per node. */
  public final int lanes;

  private final GraphTypes types;
  private final long maxDegree;
  private final long[][] fanouts;

  public HopPlan(
      GraphDataset dataset,
      GraphTypes types,
      SamplerOptions options,
      TimeRule time,
      boolean excludes) {
    this.time = time;
    this.options = options;
    this.types = types;
    maxDegree = dataset.maxInDegree() + (time.temporal() ? types.heldOutCount() : 0);
    typedSegments = options.perEdgeType || time.temporal() || types.edgeTypes() <= 1;
    lanes = typedSegments ? types.lanes() : 1;
    fanouts = new long[options.fanouts.length][Math.max(1, types.edgeTypes())];
    for (int hop = 0; hop < fanouts.length; hop++) {
      Arrays.fill(fanouts[hop], options.fanouts[hop]);
      for (Map.Entry<String, int[]> own : options.fanoutsByType.entrySet()) {
        fanouts[hop][types.edgeType(own.getKey())] = own.getValue()[hop];
      }
    }
    require(
        !(options.layerNeighbor || options.weighted || excludes)
            || dataset.maxInDegree() <= MAX_RANKED_DEGREE,
        "LABOR, weights and exclusion read every in-edge of a node, up to %d, and one node has %d;"
            + " use uniform neighbour sampling",
        MAX_RANKED_DEGREE,
        dataset.maxInDegree());
    check(dataset);
  }

  private void check(GraphDataset dataset) {
    if (options.weightFeature != null) {
      EdgeWeights.check(dataset, options.weightFeature);
    } else {
      require(
          !options.weighted || dataset.weights().isPresent(),
          "the dataset has no weights; build one with a weight column, or weigh by an edge"
              + " feature");
    }
  }

  public int count() {
    return fanouts.length;
  }

  /** The edge type of a node's segment: 0 if it mixes types, and NONE for an unused lane. */
  public int segmentType(int nodeType, int lane) {
    return typedSegments ? types.incoming(nodeType, lane) : 0;
  }

  /** Negative for all edges. */
  public long fanout(int hop, int segmentType) {
    return fanouts[hop][segmentType];
  }

  /** Of each type. */
  public LongStream fanouts(int hop) {
    return Arrays.stream(fanouts[hop]);
  }

  /** The most edges that one node takes at a hop. */
  public long mostPerNode(int hop) {
    long most = 0;
    for (int nodeType = 0; nodeType < types.nodeTypes(); nodeType++) {
      long sum = 0;
      for (int lane = 0; lane < lanes; lane++) {
        int type = segmentType(nodeType, lane);
        sum +=
            type == GraphTypes.NONE ? 0 : fanouts[hop][type] < 0 ? maxDegree : fanouts[hop][type];
      }
      most = Math.max(most, options.replace ? sum : Math.min(sum, maxDegree));
    }
    return most;
  }

  /** The largest fanout of a hop that leaves some node a choice, or 0. */
  public long largestChoice(int hop) {
    return Arrays.stream(fanouts[hop])
        .filter(fanout -> fanout > 0 && (options.replace || fanout < maxDegree))
        .max()
        .orElse(0);
  }

  /** What stands for a hop in the key of LABOR's variates. */
  public int variateLayer(int hop) {
    return options.layerDependency ? 0 : hop;
  }

  public boolean fromNewNodes() {
    return options.expand == Expand.NEW;
  }
}
