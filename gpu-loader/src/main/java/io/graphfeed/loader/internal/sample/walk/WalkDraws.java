package io.graphfeed.loader.internal.sample.walk;

import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.loader.internal.sample.BatchKeys;
import io.graphfeed.loader.internal.sample.HostDraws;
import io.graphfeed.loader.internal.sample.Segments;
import java.util.Arrays;

/**
 * Takes a node's walks on the CPU, and lists the most visited nodes. All its walks advance
 * together, so that their cache misses overlap, and a tie goes to the node that was visited first.
 */
final class WalkDraws implements HostDraws {
  private final RandomWalkSampling method;
  private final Segments segments;
  private final WalkSteps steps;
  private final VisitCounter visits;

  // Where each walk is now.
  private final long[] nodes;
  private int fanout;

  WalkDraws(RandomWalkSampling method, Segments segments) {
    this.method = method;
    this.segments = segments;
    steps = new WalkSteps(segments.plan, segments.graph, segments.excluded);
    visits = new VisitCounter(method.visits());
    nodes = new long[method.walks()];
  }

  @Override
  public long startHop(BatchKeys keys, int hop) {
    fanout = (int) segments.plan.size(hop).mostPerNode();
    return (long) fanout * (segments.count() - segments.firstOfHop());
  }

  @Override
  public int draw(int segment, long out, long visitCounts) {
    long start = segments.node(segment);
    long key = segments.key(segment);
    long time = segments.plan.time.temporal() ? segments.time(segment) : 0;
    Arrays.fill(nodes, start);
    for (long step = 0; step < method.length() && fanout > 0; step++) {
      for (int walk = 0; walk < nodes.length; walk++) {
        if (nodes[walk] != WalkSteps.NO_NODE) {
          nodes[walk] = steps.from(nodes[walk], time, Hash.at(key, step * nodes.length + walk));
        }
      }
      for (long node : nodes) {
        if (node != WalkSteps.NO_NODE && node != start) {
          visits.add(node);
        }
      }
    }
    return visits.takeMostVisited(fanout, out, visitCounts);
  }
}
