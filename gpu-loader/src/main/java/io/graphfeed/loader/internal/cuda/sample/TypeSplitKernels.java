package io.graphfeed.loader.internal.cuda.sample;

import static io.graphfeed.loader.internal.cuda.driver.Structs.fields;
import static io.graphfeed.loader.internal.cuda.driver.Structs.join;

import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jcuda.driver.CUstream;

/** Launches the kernels of {@code split.cu}, which order seeds, nodes and edges by type. */
final class TypeSplitKernels {
  /** The segments of the edge lists: their {@code SegmentInfo} or 0, and each list's offsets. */
  record Lists(long infos, IntToLongFunction offsets) {}

  private final SamplingWorkspace workspace;
  private final BatchRecipe recipe;
  private final ControlBlock control;
  private final BatchBuffers out;
  private final BatchCountLayout layout;
  private final int firstList;
  private final int endList;
  private final long nodeTypes;
  private final long nodePlaces;
  private final long columns;
  private final long groups;

  TypeSplitKernels(SamplingWorkspace workspace) {
    this.workspace = workspace;
    recipe = workspace.recipe;
    control = workspace.control;
    out = workspace.out;
    layout = recipe.layout;
    firstList = recipe.plan.firstList;
    endList = recipe.plan.endList;
    nodeTypes = workspace.allocateIf(recipe.plan.splitsNodes, Integer.BYTES * out.capacity.nodes());
    nodePlaces =
        workspace.allocateIf(recipe.plan.splitsNodes, Integer.BYTES * out.capacity.nodes());
    columns = workspace.allocateIf(recipe.plan.splitsEdges, Integer.BYTES * out.capacity.columns());
    groups =
        workspace.upload(
            IntStream.range(0, recipe.groups().size()).boxed().flatMapToLong(this::wordsOf));
  }

  private LongStream wordsOf(int group) {
    FeatureGroup features = recipe.groups().get(group);
    return LongStream.of(
        layout.firstRow(features), layout.endRow(features), out.capacity.rows(group));
  }

  /** Gives each seed its place in order of type. */
  void queueSeedPlaces(long runs, long places, CUstream stream) {
    int runCount = recipe.plan.seeds.runs.size();
    long[] partition =
        join(
            fields(control.keysAddress(), runs, runCount, workspace.blockTotals, places),
            fields(control.countAddress(layout.seedStart(0)), 0, 0, 0));
    queuePartition((long) runCount * recipe.plan.maxSeeds(), partition, stream);
  }

  private void queuePartition(long threads, long[] partition, CUstream stream) {
    workspace.launch(threads, stream, partition, "count_classes", "place_classes");
  }

  /** After the last edge list is made. */
  void queue(Lists lists, CUstream stream) {
    if (recipe.plan.splitsNodes) {
      long nodes = out.capacity.nodes();
      workspace.launch(nodes, stream, splitStruct(), "classify_nodes");
      queuePartition(recipe.plan.types.nodeTypes() * nodes, nodePartition(), stream);
      workspace.launch(nodes, stream, splitStruct(), "copy_nodes");
      workspace.launch(1, stream, splitStruct(), "lay_out_columns");
    }
    if (recipe.plan.splitsEdges) {
      queueBlockOffsets(lists, stream);
    }
    long[] closing =
        join(
            // With one list, no hop's sources are left to resolve, as in the stage that stays zero.
            recipe.plan.hasOneList()
                ? fields(control.stageAddress(-1), 0, 0)
                : workspace.claimed(endList),
            fields(control.stageAddress(0), firstList, endList, control.countAddress(0)),
            fields(
                BatchCountLayout.NODES,
                BatchCountLayout.EDGES,
                groups,
                recipe.groups().size(),
                control.spanAddress(0)));
    workspace.launch(out.capacity.ids(endList), stream, closing, "close_batch");
    for (int list = firstList; recipe.plan.splitsEdges && list < endList; list++) {
      workspace.launch(out.capacity.ids(list + 1), stream, listStruct(list, lists), "copy_edges");
    }
  }

  private void queueBlockOffsets(Lists lists, CUstream stream) {
    SamplingWorkspace.fill(columns, Integer.BYTES * out.capacity.columns(), 0, stream);
    for (int list = firstList; list < endList; list++) {
      workspace.launch(
          out.capacity.segments(list), stream, listStruct(list, lists), "count_columns");
    }
    workspace.launch(out.capacity.columns(), stream, splitStruct(), "sum_columns", "scan_columns");
    workspace.launch(out.capacity.columns(), stream, splitStruct(), "write_offsets");
  }

  private long[] nodePartition() {
    return join(
        fields(control.nodesAddress(endList), nodeTypes, recipe.plan.types.nodeTypes()),
        fields(workspace.blockTotals, nodePlaces, control.countAddress(layout.nodeStart(0))),
        fields(control.stageAddress(0), endList, control.countAddress(layout.nodeCount(0, 0))));
  }

  private long[] splitStruct() {
    return join(
        nodePartition(),
        fields(firstList),
        workspace.types(),
        workspace.indexes(BatchArray.NODES),
        fields(out.address(BatchArray.NODE_TIMES)),
        workspace.indexes(BatchArray.TYPED_NODES),
        fields(out.address(BatchArray.TYPED_NODE_TIMES), out.address(BatchArray.NODE_SEEDS)),
        fields(out.address(BatchArray.TYPED_NODE_SEEDS), out.address(BatchArray.SEED_POSITIONS)),
        workspace.indexes(BatchArray.TYPED_SEEDS),
        fields(out.address(BatchArray.TYPED_SEED_POSITIONS)),
        fields(control.countAddress(layout.columnStart(0, firstList))),
        fields(control.countAddress(layout.blockStart(0, 0, firstList))),
        fields(columns, out.address(BatchArray.BLOCK_INDPTR)));
  }

  private long[] listStruct(int list, Lists lists) {
    return join(
        splitStruct(),
        fields(list, lists.infos, lists.offsets.applyAsLong(list), out.positions(list + 1)),
        workspace.indexes(BatchArray.EDGE_IDS),
        fields(out.address(BatchArray.BLOCK_INDICES)),
        workspace.indexes(BatchArray.BLOCK_EDGE_IDS),
        fields(out.address(BatchArray.VISIT_COUNTS), out.address(BatchArray.BLOCK_VISIT_COUNTS)));
  }
}
