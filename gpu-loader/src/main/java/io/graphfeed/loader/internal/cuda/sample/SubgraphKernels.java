package io.graphfeed.loader.internal.cuda.sample;

import static io.graphfeed.loader.internal.cuda.driver.Structs.fields;
import static io.graphfeed.loader.internal.cuda.driver.Structs.flag;
import static io.graphfeed.loader.internal.cuda.driver.Structs.join;

import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.graph.ReverseTypes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.sample.GpuHop;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jcuda.driver.CUstream;

/**
 * Launches the kernels that replace the hops' edges by one list: those of {@code bidirectional.cu}
 * or {@code induced.cu}, and of {@code subgraph.cu}.
 */
final class SubgraphKernels {
  private static final long SAMPLED_EDGE_BYTES = 24;

  // A power of two. Most segments are sorted after one round, and the largest batch has six.
  private static final long FAN_IN = 32;

  private final SamplingWorkspace workspace;
  private final BatchPlan plan;
  private final BatchBuffers out;
  private final int list;
  private final long segments;
  private final long edges;
  private final long[] types;
  private final long sizes;
  private final long starts;
  private final long offsets;

  // The rest is only for a bidirectional subgraph.
  private final long sampled;
  private final long edgeTypes;
  private final long receivers;
  private final long candidateSegments;
  private final long keptBefore;
  private final long[] keys;

  SubgraphKernels(SamplingWorkspace workspace) {
    this.workspace = workspace;
    plan = workspace.recipe.plan;
    out = workspace.out;
    list = plan.firstList;
    segments = out.capacity.segments(list);
    edges = out.capacity.ids(list + 1);
    types = workspace.uploadTypes(plan.types.lanes());
    sizes = out.allocate(Integer.BYTES * segments);
    starts = out.allocate(Integer.BYTES * (segments + 1));
    offsets = out.allocate(Integer.BYTES * (segments + 1));

    boolean mirrors = plan.bidirectional;
    int[] all = IntStream.range(0, mirrors ? plan.types.edgeTypes() : 0).toArray();
    sampled = workspace.allocateIf(mirrors, SAMPLED_EDGE_BYTES * out.capacity.sampledEdges());
    edgeTypes = workspace.upload(IntStream.of(all).boxed().flatMapToLong(this::wordsOf));
    receivers = workspace.upload(IntStream.of(all).flatMap(this::receiversOf).asLongStream());
    candidateSegments = workspace.allocateIf(mirrors, Integer.BYTES * edges);
    keptBefore = workspace.allocateIf(mirrors, Integer.BYTES * (edges + 1));
    keys =
        LongStream.generate(() -> workspace.allocateIf(mirrors, Long.BYTES * edges))
            .limit(2)
            .toArray();
  }

  private LongStream wordsOf(int type) {
    ReverseTypes reverses = plan.reverses();
    return LongStream.of(
        plan.types.lane(type),
        flag(reverses.giver(type) != GraphTypes.NONE),
        reverses.hasTwin(type) ? reverses.idStart(type) : -1);
  }

  private IntStream receiversOf(int type) {
    return IntStream.range(0, plan.reverses().mostMirrors())
        .map(mirror -> plan.reverses().receiver(type, mirror));
  }

  TypeSplitKernels.Lists lists() {
    return new TypeSplitKernels.Lists(0, only -> offsets);
  }

  /** After the last hop's nodes are numbered. */
  void queue(long[] excludedEdges, CUstream stream) {
    long[] subgraph =
        join(
            fields(workspace.control.stageAddress(list + 1), workspace.blockTotals),
            workspace.indexes(BatchArray.NODES),
            types,
            excludedEdges,
            fields(edges, sizes, starts, offsets, out.indptr[list], out.indices[list]),
            workspace.indexes(BatchArray.EDGE_IDS),
            fields(out.address(BatchArray.EDGE_TYPES)));
    if (plan.bidirectional) {
      queueBidirectional(subgraph, stream);
    } else {
      long[] induced = join(subgraph, workspace.nodeTable(), workspace.graph());
      workspace.launch(GpuHop.WARP_THREADS * segments, stream, induced, "count_induced");
      workspace.launch(segments, stream, subgraph, "sum_sizes", "scan_sizes");
      workspace.launch(GpuHop.WARP_THREADS * segments, stream, induced, "write_induced");
    }
  }

  private void queueBidirectional(long[] subgraph, CUstream stream) {
    long[] dealt = bidirectional(subgraph, 0);
    for (int hop = 0; hop < list; hop++) {
      long positions = hop + 1 == list ? workspace.nodeTable()[0] : 0;
      long[] joined = join(dealt, fields(hop, out.indptr[hop], out.indices[hop], positions));
      workspace.launch(out.capacity.ids(hop + 1), stream, joined, "join_hop");
    }
    SamplingWorkspace.fill(sizes, Integer.BYTES * segments, 0, stream);
    workspace.launch(out.capacity.sampledEdges(), stream, dealt, "count_candidates");
    workspace.launch(segments, stream, subgraph, "sum_sizes", "scan_sizes");
    workspace.launch(out.capacity.sampledEdges(), stream, dealt, "deal_candidates");

    int round = 0;
    for (long run = 1; run < edges; run *= FAN_IN, round++) {
      long[] merge =
          join(bidirectional(subgraph, round), fields(run, FAN_IN, keys[(round + 1) % 2]));
      workspace.launch(edges, stream, merge, "merge_runs");
    }
    long[] sorted = bidirectional(subgraph, round);
    workspace.launch(edges, stream, sorted, "count_kept", "number_kept");
    workspace.launch(Math.max(edges, segments), stream, sorted, "write_kept");
  }

  /** With the keys as they are after this many rounds of the sort. */
  private long[] bidirectional(long[] subgraph, int rounds) {
    return join(
        subgraph,
        fields(
            list,
            sampled,
            edgeTypes,
            receivers,
            plan.reverses().mostMirrors(),
            flag(plan.hops.keepsHistory)),
        workspace.indexes(workspace.recipe.arrays.mirrorIds()),
        fields(candidateSegments, keptBefore, keys[rounds % 2]));
  }
}
