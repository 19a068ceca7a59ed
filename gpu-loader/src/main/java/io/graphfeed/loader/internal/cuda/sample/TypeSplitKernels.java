package io.graphfeed.loader.internal.cuda.sample;

import static io.graphfeed.loader.internal.cuda.driver.Structs.fields;
import static io.graphfeed.loader.internal.cuda.driver.Structs.join;

import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jcuda.driver.CUstream;

/** The scratch memory and launches of {@code split.cu}, whose structs it mirrors. */
final class TypeSplitKernels {
  private final SamplingWorkspace scratch;
  private final BatchRecipe recipe;
  private final ControlBlock control;
  private final BatchBuffers out;
  private final BatchCountLayout words;
  private final long nodeTypes;
  private final long nodePlaces;
  private final long columns;
  private final long groups;

  TypeSplitKernels(SamplingWorkspace scratch) {
    this.scratch = scratch;
    recipe = scratch.recipe;
    control = scratch.control;
    out = scratch.out;
    words = recipe.tally;
    nodeTypes = scratch.allocateIf(recipe.plan.splitsNodes, Integer.BYTES * out.capacity.nodes());
    nodePlaces = scratch.allocateIf(recipe.plan.splitsNodes, Integer.BYTES * out.capacity.nodes());
    columns = scratch.allocateIf(recipe.plan.splitsEdges, Integer.BYTES * out.capacity.columns());
    groups =
        scratch.upload(
            IntStream.range(0, recipe.groups().size()).boxed().flatMapToLong(this::wordsOf));
  }

  private LongStream wordsOf(int group) {
    FeatureGroup features = recipe.groups().get(group);
    return LongStream.of(
        words.firstRow(features), words.endRow(features), out.capacity.rows(group));
  }

  /** Gives each seed its place in order of run. */
  void queueSeedPlaces(long runs, long places, CUstream stream) {
    int runCount = recipe.plan.seeds.runs.size();
    long[] partition =
        join(
            fields(control.seedCountAddress(), runs, runCount, scratch.runTotals, places),
            fields(control.tallyAddress(words.seedStart(0)), 0, 0, 0));
    queuePartition((long) runCount * recipe.plan.maxSeeds(), partition, stream);
  }

  private void queuePartition(long threads, long[] partition, CUstream stream) {
    scratch.scan("count_classes", "place_classes", threads, stream, partition);
  }

  /** After the last hop. */
  void queue(HopKernels hops, CUstream stream) {
    if (recipe.plan.splitsNodes) {
      long nodes = out.capacity.nodes();
      scratch.launch("classify_nodes", nodes, stream, splitStruct());
      queuePartition(recipe.plan.types.nodeTypes() * nodes, nodePartition(), stream);
      scratch.launch("copy_nodes", nodes, stream, splitStruct());
    }
    if (recipe.plan.splitsEdges) {
      queueBlockOffsets(hops, stream);
    }
    long[] closing =
        join(
            scratch.claimed(recipe.hops()),
            fields(control.countsAddress(0), recipe.hops(), control.tallyAddress(0)),
            fields(
                BatchCountLayout.NODES,
                BatchCountLayout.EDGES,
                groups,
                recipe.groups().size(),
                control.spanAddress(0)));
    scratch.launch("close_batch", out.capacity.items(recipe.hops()), stream, closing);
    for (int hop = 0; recipe.plan.splitsEdges && hop < recipe.hops(); hop++) {
      scratch.launch("copy_edges", out.capacity.items(hop + 1), stream, hopStruct(hop, hops));
    }
  }

  private void queueBlockOffsets(HopKernels hops, CUstream stream) {
    SamplingWorkspace.fill(columns, Integer.BYTES * out.capacity.columns(), 0, stream);
    scratch.launch("lay_out_columns", 1, stream, splitStruct());
    for (int hop = 0; hop < recipe.hops(); hop++) {
      scratch.launch("count_columns", out.capacity.segments(hop), stream, hopStruct(hop, hops));
    }
    scratch.scan("sum_columns", "scan_columns", out.capacity.columns(), stream, splitStruct());
    scratch.launch("write_offsets", out.capacity.columns(), stream, splitStruct());
  }

  private long[] nodePartition() {
    return join(
        fields(control.nodesAddress(recipe.hops()), nodeTypes, recipe.plan.types.nodeTypes()),
        fields(scratch.runTotals, nodePlaces, control.tallyAddress(words.nodeStart(0))),
        fields(
            control.countsAddress(0), recipe.hops(), control.tallyAddress(words.nodeCount(0, 0))));
  }

  private long[] splitStruct() {
    return join(
        nodePartition(),
        scratch.types(),
        scratch.indexes(BatchArray.NODES),
        fields(out.address(BatchArray.NODE_TIMES)),
        scratch.indexes(BatchArray.TYPED_NODES),
        fields(out.address(BatchArray.TYPED_NODE_TIMES), out.address(BatchArray.SEED_POSITIONS)),
        scratch.indexes(BatchArray.TYPED_SEEDS),
        fields(out.address(BatchArray.TYPED_SEED_POSITIONS)),
        fields(control.tallyAddress(words.columnStart(0, 0))),
        fields(control.tallyAddress(words.blockStart(0, 0, 0))),
        fields(columns, out.address(BatchArray.BLOCK_INDPTR)));
  }

  private long[] hopStruct(int hop, HopKernels hops) {
    return join(
        splitStruct(),
        fields(hop, hops.traits(), hops.offsets(hop), out.positions(hop + 1)),
        scratch.indexes(BatchArray.EDGE_IDS),
        fields(out.address(BatchArray.BLOCK_INDICES)),
        scratch.indexes(BatchArray.BLOCK_EDGE_IDS));
  }
}
