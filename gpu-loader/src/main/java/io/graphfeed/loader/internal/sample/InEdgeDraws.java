package io.graphfeed.loader.internal.sample;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Branchless;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.util.Sizes;

/**
 * Applies the fanout for samplers that choose among a node's stored in-edges. A subclass draws only
 * where chance decides, and this class takes all edges, or the most recent, elsewhere.
 */
public abstract class InEdgeDraws implements HostDraws {
  // Edges per node. With more, a block whose nodes are hubs would hold up the others.
  private static final long MOST_DRAWN_WHILE_SCANNING = 64;

  protected final Segments segments;
  protected final boolean replace;
  private final boolean mostRecent;
  private long[] fanouts = {};
  private long[] recent = {};

  protected InEdgeDraws(Segments segments) {
    this.segments = segments;
    replace = segments.plan.options.replace;
    mostRecent = segments.plan.options.mostRecent;
  }

  /** Queues the GPU's version, which draws uniformly for the segments that filter no edges. */
  public static void queueKernels(HopPlan plan, GpuHop hop) {
    long mostPerNode = plan.size(hop.number()).mostPerNode();
    if (mostPerNode <= MOST_DRAWN_WHILE_SCANNING) {
      // A power of two per node, so that a small frontier's blocks each draw in one round.
      long drawers = hop.nodes() << Sizes.bitsFor(mostPerNode - 1);
      hop.launch(Math.max(hop.scanThreads(), drawers), "count_edges", "scan_and_draw_edges");
    } else {
      hop.launch(hop.scanThreads(), "count_edges", "scan_edges");
      hop.launch(hop.edges(), "draw_edges");
    }
  }

  /** Writes up to {@code take} edges as int64, and returns how many. */
  public abstract int drawAtRandom(int segment, int take, long out);

  @Override
  public long startHop(BatchKeys keys, int hop) {
    fanouts = segments.plan.fanouts(hop);
    long total = 0;
    for (int segment = segments.firstOfHop(); segment < segments.count(); segment++) {
      total += take(segment);
    }
    return total;
  }

  /** The most edges that a segment takes. */
  private long take(int segment) {
    long fanout = fanouts[segments.type(segment)];
    long degree = segments.degree(segment);
    if (fanout < 0) {
      return degree;
    }
    return replace ? Branchless.ifLess(0, degree, fanout) : Branchless.min(fanout, degree);
  }

  /** Whether a segment takes some edges, and chance decides which. */
  protected final boolean isRandom(int segment) {
    long fanout = fanouts[segments.type(segment)];
    return fanout > 0
        && segments.degree(segment) > (replace ? 0 : fanout)
        && !(mostRecent && segments.hasTimes(segment));
  }

  @Override
  public final int draw(int segment, long out, long visitCounts) {
    int take = (int) take(segment);
    if (isRandom(segment)) {
      return drawAtRandom(segment, take, out);
    }
    int found = takeLast(segment, (int) Math.min(take, segments.degree(segment)), out);
    if (replace && found > 0 && fanouts[segments.type(segment)] > 0) {
      drawAmongRecent(segments.key(segment), found, take, out);
      return take;
    }
    return found;
  }

  /** Replaces the {@code found} most recent edges by {@code take} draws among them. */
  private void drawAmongRecent(long key, int found, int take, long out) {
    if (recent.length < found) {
      recent = new long[found];
    }
    for (int i = 0; i < found; i++) {
      recent[i] = Memory.getLong(out, i);
    }
    for (int j = 0; j < take; j++) {
      Memory.putLong(out, j, recent[(int) Hash.below(Hash.at(key, j), found)]);
    }
  }

  private int takeLast(int segment, int take, long out) {
    if (segments.graph.weights != 0 || segments.hasExclusions(segment)) {
      return takeLastEligible(segment, take, out);
    }
    long first = segments.end(segment) - take;
    for (int j = 0; j < take; j++) {
      Memory.putLong(out, j, first + j);
    }
    return take;
  }

  private int takeLastEligible(int segment, int take, long out) {
    MappedGraph graph = segments.graph;
    long begin = segments.begin(segment);
    int free = take;
    for (long edge = segments.end(segment) - 1; edge >= begin && free > 0; edge--) {
      if ((graph.weights == 0 || graph.weight(edge) > 0) && !segments.excludes(segment, edge)) {
        Memory.putLong(out, --free, edge);
      }
    }
    for (int j = free; free > 0 && j < take; j++) {
      Memory.putLong(out, j - free, Memory.getLong(out, j));
    }
    return take - free;
  }
}
