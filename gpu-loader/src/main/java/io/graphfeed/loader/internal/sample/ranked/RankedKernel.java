package io.graphfeed.loader.internal.sample.ranked;

import io.graphfeed.loader.internal.sample.GpuHop;
import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.InEdgeDraws;
import io.graphfeed.loader.internal.sample.SamplingKernel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Launches the kernels of {@code ranked.cu}, whose struct it mirrors. */
record RankedKernel(HopPlan plan, boolean bySource) implements SamplingKernel {
  // Half of kSharedCandidates. With a larger fanout, each edge has two candidates in scratch
  // memory.
  private static final long MAX_SHARED_FANOUT = 64;

  @Override
  public long scratchBytes(int hop, long nodes, long edges) {
    boolean spills = !plan.options.replace && largestChoice(hop) > MAX_SHARED_FANOUT;
    return spills ? 2 * edges * (Long.BYTES + Integer.BYTES) : 0;
  }

  /** The largest fanout of a hop that leaves some node a choice, or 0. */
  private long largestChoice(int hop) {
    return Arrays.stream(plan.fanouts(hop))
        .filter(fanout -> fanout > 0 && (plan.options.replace || fanout < plan.maxDegree))
        .max()
        .orElse(0);
  }

  @Override
  public List<int[]> tables() {
    boolean blends = plan.options.batchPeriod > 1;
    return List.of(
        blends ? Gaussian.quantiles() : new int[0],
        curve(false),
        blends ? curve(true) : new int[0]);
  }

  private int[] curve(boolean blended) {
    float[] curve = PriorityCurve.of(plan.options, bySource, blended);
    return IntStream.range(0, curve.length).map(i -> Float.floatToRawIntBits(curve[i])).toArray();
  }

  @Override
  public void queue(GpuHop hop) {
    long warps = GpuHop.WARP_THREADS * hop.segments();
    if (plan.filtersEdges()) {
      hop.launch(warps, "count_eligible");
    }
    boolean ranksAll = plan.options.weighted || (bySource && largestChoice(hop.number()) > 0);
    if (ranksAll) {
      hop.launch(hop.scanThreads(), "count_edges", "scan_edges");
    } else {
      InEdgeDraws.queueKernels(plan, hop);
    }
    if (ranksAll || plan.filtersEdges()) {
      long[] fields = {
        bySource ? 1 : 0,
        RankedSampling.variateLayer(plan, hop.number()),
        hop.tables().get(0),
        hop.tables().get(1),
        hop.tables().get(2),
        hop.scratch() + 2 * hop.edges() * Long.BYTES,
        hop.scratch(),
        ranksAll ? 1 : 0
      };
      boolean plain = !plan.filtersEdges() && !plan.options.replace;
      hop.launcher().launch(warps, fields, plain ? "draw_layer_edges" : "draw_ranked_edges");
    }
  }
}
