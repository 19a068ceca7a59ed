package io.graphfeed.loader.internal.cuda.sample;

import static io.graphfeed.loader.internal.cuda.driver.Structs.fields;
import static io.graphfeed.loader.internal.cuda.driver.Structs.flag;
import static io.graphfeed.loader.internal.cuda.driver.Structs.join;

import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.sample.GpuHop;
import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.SamplingKernel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUstream;

/** Launches a hop's kernels: those of {@code segments.cu}, and then the sampler's own. */
final class HopKernels {
  private static final long COLUMN_BYTES = 16;
  private static final long INFO_BYTES = 24;

  // Per hop, the address of each segment's first edge.
  private final long[] offsets;

  // The address of each segment's SegmentInfo, or 0 if segments are plain columns.
  private final long infos;

  private final SamplingWorkspace workspace;
  private final HopPlan plan;
  private final BatchBuffers out;
  private final BatchCapacity capacity;
  private final SamplingKernel kernel;
  private final long[] fanouts;
  private final long windows;
  private final long columns;
  private final long segments;
  private final long scratch;
  private final List<Long> tables;

  HopKernels(SamplingWorkspace workspace) {
    this.workspace = workspace;
    plan = workspace.recipe.plan.hops;
    out = workspace.out;
    capacity = out.capacity;
    kernel = plan.kernel().orElseThrow();
    IntStream hops = IntStream.range(0, plan.count());
    fanouts = hops.mapToLong(hop -> workspace.upload(Arrays.stream(plan.fanouts(hop)))).toArray();
    windows = plan.time.window() == 0 ? 0 : workspace.upload(Arrays.stream(plan.windows));
    offsets = IntStream.range(0, plan.count()).mapToLong(this::allocateOffsets).toArray();
    int last = plan.count() - 1;
    columns = out.allocate(COLUMN_BYTES * capacity.nodes(last));
    boolean hasInfos =
        plan.filtersEdges() || plan.time.temporal() || workspace.recipe.plan.splitsEdges;
    segments = hasInfos ? out.allocate(COLUMN_BYTES * capacity.segments(last)) : columns;
    infos = workspace.allocateIf(hasInfos, INFO_BYTES * capacity.segments(last));
    scratch = workspace.allocateIf(capacity.scratchBytes() > 0, capacity.scratchBytes());
    tables = kernel.tables().stream().map(workspace::upload).toList();
  }

  private long allocateOffsets(int hop) {
    return plan.segmentsPerNode == 1
        ? out.indptr[hop]
        : out.allocate(Integer.BYTES * (capacity.segments(hop) + 1));
  }

  TypeSplitKernels.Lists lists() {
    return new TypeSplitKernels.Lists(infos, hop -> offsets[hop]);
  }

  void queue(int hop, long[] excludedEdges, CUstream stream) {
    boolean cached = workspace.sampler.graphCache.capacity() > 0;
    boolean columnsFirst = cached || infos != 0;
    long[] struct = hopStruct(hop, excludedEdges, columnsFirst);
    long nodes = capacity.nodes(hop);
    GpuHop launches =
        new GpuHop(
            hop,
            nodes,
            capacity.segments(hop),
            capacity.ids(hop + 1),
            Math.max(capacity.segments(hop), capacity.ids(hop)),
            scratch,
            tables,
            (threads, fields, names) ->
                workspace.launch(threads, stream, join(struct, fields), names));
    if (columnsFirst) {
      launches.launch(nodes, "find_columns");
    }
    if (cached) {
      launches.launch(nodes, "cache_columns");
    }
    if (plan.segmentsPerNode > 1) {
      launches.launch(plan.segmentsPerNode * nodes, "count_segments", "list_segments");
    } else if (infos != 0) {
      launches.launch(nodes, "find_segments");
    }
    kernel.queue(launches);
  }

  private long[] hopStruct(int hop, long[] excludedEdges, boolean hasColumns) {
    long largestFanout =
        IntStream.range(0, plan.count())
            .mapToObj(plan::fanouts)
            .flatMapToLong(Arrays::stream)
            .map(fanout -> fanout < 0 ? Long.MAX_VALUE : fanout)
            .max()
            .orElseThrow();
    return join(
        workspace.stage(hop + 1),
        workspace.claimed(hop),
        workspace.graph(),
        workspace.sampler.graphCache.fields(workspace.sampler.graphCachingThreshold),
        workspace.types(),
        excludedEdges,
        fields(hop, fanouts[hop], flag(plan.typedSegments), flag(plan.fromNewNodes())),
        fields(flag(plan.options.replace), flag(plan.options.mostRecent), windows),
        fields(flag(plan.time.seesEqualTimes()), flag(plan.keepsHistory)),
        fields(largestFanout, capacity.ids(hop + 1), capacity.segments(hop), flag(hasColumns)),
        fields(columns, segments, infos, offsets[hop], out.indptr[hop]),
        workspace.indexes(BatchArray.EDGE_IDS),
        fields(out.address(BatchArray.EDGE_TYPES), out.address(BatchArray.VISIT_COUNTS)));
  }
}
