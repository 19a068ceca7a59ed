package io.graphfeed.loader.internal.cuda.sample;

import static io.graphfeed.loader.internal.cuda.driver.Structs.fields;
import static io.graphfeed.loader.internal.cuda.driver.Structs.flag;
import static io.graphfeed.loader.internal.cuda.driver.Structs.join;

import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.cuda.CudaBackend;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.ranked.Gaussian;
import io.graphfeed.loader.internal.sample.ranked.PriorityCurve;
import java.util.stream.IntStream;
import jcuda.driver.CUstream;

/** The scratch memory and launches of {@code segments.cu} and {@code draws.cu}. */
final class HopKernels {
  private static final long COLUMN_BYTES = 16;
  private static final long TRAITS_BYTES = 24;

  // Edges per node. With more, a block whose nodes are hubs would hold up the others.
  private static final long MOST_DRAWN_WHILE_SCANNING = 64;

  private final SamplingWorkspace scratch;
  private final BatchRecipe recipe;
  private final HopPlan plan;
  private final BatchCapacity capacity;
  private final GpuGraphCache cache;
  private final int cachingThreshold;
  private final boolean filters;
  private final long[] fanouts;
  private final long[] offsets;
  private final long columns;
  private final long segments;

  // Each is zero unless the sampler needs it.
  private final long traits;
  private final long quantiles;
  private final long uniformCurve;
  private final long blendedCurve;
  private final long candidateRanks;
  private final long candidatePayloads;

  HopKernels(CudaBackend backend, SamplingWorkspace scratch) {
    this.scratch = scratch;
    recipe = scratch.recipe;
    plan = recipe.plan.hops;
    capacity = scratch.out.capacity;
    cache = backend.graphCache;
    cachingThreshold = backend.graphCachingThreshold;
    filters = plan.options.weighted || recipe.plan.seeds.excludes();
    IntStream hops = IntStream.range(0, plan.count());
    fanouts = hops.mapToLong(hop -> scratch.upload(plan.fanouts(hop))).toArray();
    offsets = IntStream.range(0, plan.count()).mapToLong(this::allocateOffsets).toArray();
    int last = plan.count() - 1;
    columns = scratch.out.allocate(COLUMN_BYTES * capacity.nodes(last));
    boolean hasTraits = filters || plan.time.temporal() || recipe.plan.splitsEdges;
    segments = hasTraits ? scratch.out.allocate(COLUMN_BYTES * segments(last)) : columns;
    traits = scratch.allocateIf(hasTraits, TRAITS_BYTES * segments(last));
    boolean blends = plan.options.batchPeriod > 1;
    quantiles = blends ? uploadQuantiles() : 0;
    uniformCurve = plan.options.weighted ? uploadCurve(false) : 0;
    blendedCurve = plan.options.weighted && blends ? uploadCurve(true) : 0;
    long candidates = capacity.candidates();
    candidateRanks = scratch.allocateIf(candidates > 0, Integer.BYTES * candidates);
    candidatePayloads = scratch.allocateIf(candidates > 0, Long.BYTES * candidates);
  }

  private long allocateOffsets(int hop) {
    return plan.lanes == 1
        ? scratch.out.indptr[hop]
        : scratch.out.allocate(Integer.BYTES * (segments(hop) + 1));
  }

  private long uploadQuantiles() {
    int[] values = Gaussian.quantiles();
    return scratch.upload(Integer.BYTES * values.length, table -> table.asIntBuffer().put(values));
  }

  private long uploadCurve(boolean blended) {
    float[] curve = PriorityCurve.of(plan.options, blended);
    return scratch.upload(Float.BYTES * curve.length, table -> table.asFloatBuffer().put(curve));
  }

  private long segments(int hop) {
    return capacity.segments(hop);
  }

  /** Each segment's first edge at a hop. */
  long offsets(int hop) {
    return offsets[hop];
  }

  long traits() {
    return traits;
  }

  void queue(int hop, long[] hiddenEdges, CUstream stream) {
    boolean cached = cache.capacity() > 0;
    boolean columnsFirst = cached || traits != 0;
    long[] struct = hopStruct(hop, hiddenEdges, columnsFirst);
    if (columnsFirst) {
      scratch.launch("find_columns", capacity.nodes(hop), stream, struct);
    }
    if (cached) {
      scratch.launch("cache_columns", capacity.nodes(hop), stream, struct);
    }
    if (plan.lanes > 1) {
      long pairs = plan.lanes * capacity.nodes(hop);
      scratch.scan("count_segments", "list_segments", pairs, stream, struct);
    } else if (traits != 0) {
      scratch.launch("find_segments", segments(hop), stream, struct);
    }
    if (filters) {
      scratch.launch("count_eligible", warps(hop), stream, struct);
    }
    queueDraws(hop, struct, stream);
  }

  private long warps(int hop) {
    return SamplingWorkspace.WARP_THREADS * segments(hop);
  }

  private void queueDraws(int hop, long[] struct, CUstream stream) {
    boolean allByWarps =
        plan.options.weighted || (plan.options.layerNeighbor && plan.largestChoice(hop) > 0);
    // Counting also gives the previous stage's items their positions.
    long counters = Math.max(segments(hop), capacity.items(hop));
    if (!allByWarps && plan.mostPerNode(hop) <= MOST_DRAWN_WHILE_SCANNING) {
      // A power of two per node, so that a small frontier's blocks each draw in one round.
      long drawers = capacity.nodes(hop) << Sizes.bitsFor(plan.mostPerNode(hop) - 1);
      scratch.scan(
          "count_edges", "scan_and_draw_edges", Math.max(counters, drawers), stream, struct);
    } else {
      scratch.scan("count_edges", "scan_edges", counters, stream, struct);
      if (!allByWarps) {
        scratch.launch("draw_edges", capacity.items(hop + 1), stream, struct);
      }
    }
    if (allByWarps || filters) {
      long[] ranked =
          join(
              struct,
              fields(flag(plan.options.layerNeighbor), plan.variateLayer(hop), quantiles),
              fields(uniformCurve, blendedCurve, candidateRanks, candidatePayloads),
              fields(flag(allByWarps)));
      String kernel = filters || plan.options.replace ? "draw_ranked_edges" : "draw_layer_edges";
      scratch.launch(kernel, warps(hop), stream, ranked);
    }
  }

  private long[] hopStruct(int hop, long[] hiddenEdges, boolean hasColumns) {
    long enoughEligible =
        IntStream.range(0, plan.count())
            .boxed()
            .flatMapToLong(plan::fanouts)
            .map(fanout -> fanout & Long.MAX_VALUE)
            .max()
            .orElseThrow();
    return join(
        scratch.stage(hop + 1),
        scratch.claimed(hop),
        scratch.graph(),
        cache.fields(cachingThreshold),
        scratch.types(),
        hiddenEdges,
        fields(hop, fanouts[hop], flag(plan.typedSegments), flag(plan.fromNewNodes())),
        fields(flag(plan.options.replace), flag(plan.options.mostRecent), plan.time.window()),
        fields(flag(plan.time.seesEqualTimes())),
        fields(enoughEligible, capacity.items(hop + 1), segments(hop), flag(hasColumns)),
        fields(columns, segments, traits, offsets[hop], scratch.out.indptr[hop]),
        scratch.indexes(BatchArray.EDGE_IDS),
        fields(scratch.out.address(BatchArray.EDGE_TYPES)));
  }
}
