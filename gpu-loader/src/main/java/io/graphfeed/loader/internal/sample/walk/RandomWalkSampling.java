package io.graphfeed.loader.internal.sample.walk;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.loader.Subgraph;
import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.HopSize;
import io.graphfeed.loader.internal.sample.HostDraws;
import io.graphfeed.loader.internal.sample.SamplingKernel;
import io.graphfeed.loader.internal.sample.SamplingMethod;
import io.graphfeed.loader.internal.sample.Segments;
import io.graphfeed.loader.internal.settings.SamplerOptions;
import java.util.Optional;

/**
 * Takes as a node's neighbours the nodes that random walks from it visit most, as PinSAGE does
 * (Ying et al., KDD 2018).
 *
 * @param walks from each node
 * @param length the steps of each walk
 */
public record RandomWalkSampling(int walks, int length) implements SamplingMethod {
  // A node's visits must fit in a GPU block's shared memory. It is kMostVisits in walk.cu.
  private static final int MOST_VISITS = 2048;

  public RandomWalkSampling {
    require(walks >= 1, "the number of walks is 1 or more, not %d", walks);
    require(length >= 1, "the walk length is 1 or more, not %d", length);
    require(
        (long) walks * length <= MOST_VISITS,
        "the walks from one node take at most %d steps in all, not %d walks of %d",
        MOST_VISITS,
        walks,
        length);
  }

  int visits() {
    return walks * length;
  }

  @Override
  public void check(HopPlan plan) {
    SamplerOptions options = plan.options;
    require(!options.replace, "random walks list each neighbour once, so they exclude replacement");
    require(!options.weighted, "random walks step uniformly, so they exclude weights and masks");
    require(!options.mostRecent, "random walks step uniformly, so they exclude most recent edges");
    require(
        options.subgraph == Subgraph.DIRECTIONAL,
        "the neighbours that walks find are not stored edges, so their subgraph cannot be %s",
        options.subgraph);
    require(
        !options.perEdgeType || plan.typedSegments,
        "random walks cross edge types, so they exclude fanouts per edge type");
  }

  @Override
  public HopSize size(HopPlan plan, int hop) {
    long fanout = plan.fanouts(hop)[0];
    long reachable = Math.min(visits(), plan.dataset.nodeCount());
    long most = fanout < 0 ? reachable : Math.min(fanout, reachable);
    return new HopSize(most, HopSize.MAX_COUNT, (double) most);
  }

  @Override
  public HostDraws onHost(Segments segments) {
    return new WalkDraws(this, segments);
  }

  @Override
  public Optional<SamplingKernel> kernel(HopPlan plan) {
    return Optional.of(new WalkKernel(this));
  }

  @Override
  public boolean countsVisits() {
    return true;
  }

  @Override
  public String toString() {
    return "randomWalks(%d, %d)".formatted(walks, length);
  }
}
