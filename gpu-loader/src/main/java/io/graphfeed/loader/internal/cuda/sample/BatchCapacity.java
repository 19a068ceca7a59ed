package io.graphfeed.loader.internal.cuda.sample;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.HopSize;
import io.graphfeed.loader.internal.sample.SamplingKernel;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * The sizes of a slot's GPU buffers, which grow when a batch overflows them. Stage 0 is the seeds
 * and stage {@code h + 1} is hop {@code h}. A stage lists node ids, with repeats: the seeds' nodes
 * or the edges' sources. One more stage makes the edge list that replaces those of the hops, if
 * there is one. No size exceeds what the recipe can produce.
 */
public final class BatchCapacity {
  // What the buffers cost, about: an id, a column and table cells; a position and table cells; a
  // segment with its info and offsets.
  private static final long NODE_BYTES = 64;
  private static final long EDGE_BYTES = 32;
  private static final long SEGMENT_BYTES = 48;
  // The size, start and offset of a segment of the one edge list.
  private static final long LIST_SEGMENT_BYTES = 12;

  // An offset of a block, and its workspace.
  private static final long COLUMN_BYTES = 8;
  // A node starts with room for this many, since few have in-edges of more types.
  private static final long FIRST_SEGMENTS_PER_NODE = 8;

  // An estimate can be far too high, so a larger one waits for a batch to confirm it.
  private static final long MOST_EXPECTED_FACTOR = 4;
  private static final double EXPECTED_MARGIN = 1.05;

  final BatchRecipe recipe;
  private final long[] ids;
  private final long[] nodes;
  private final long[] rows;
  private final long segments;

  private BatchCapacity(BatchRecipe recipe, long[] ids, long[] nodes, long[] rows, long segments) {
    this.recipe = recipe;
    this.ids = ids;
    this.nodes = nodes;
    this.rows = rows;
    ids[0] = recipe.plan.maxSeeds() * recipe.plan.seeds.nodesPerSeed();
    nodes[0] = recipe.mostNodes(0);
    for (int hop = 0; hop < recipe.hops(); hop++) {
      ids[hop + 1] = Math.min(ids[hop + 1], recipe.mostEdges(hop, recipe.mostNodes(hop)));
      nodes[hop + 1] = Math.max(nodes[hop], Math.min(nodes[hop + 1], recipe.mostNodes(hop + 1)));
    }
    if (recipe.plan.hasOneList()) {
      // A batch has at least as many edges as it sampled, unless it repeats them.
      long least =
          sampledEdges()
              * (recipe.plan.bidirectional ? 1 + recipe.plan.reverses().mostMirrors() : 1);
      long most = Math.min(HopSize.MAX_COUNT, recipe.mostEdges());
      ids[recipe.plan.endList] = Math.min(most, Math.max(least, ids[recipe.plan.endList]));
    }
    this.segments = Math.max(segments, FIRST_SEGMENTS_PER_NODE * nodes[recipe.hops() - 1]);
    for (int group = 0; group < rows.length; group++) {
      FeatureGroup features = recipe.groups().get(group);
      long list = features.onEdges() ? edges() : nodes();
      long wanted = recipe.layout.listOf(features) == BatchArray.NODES ? list : rows[group];
      rows[group] = Math.min(Math.min(wanted, list), recipe.mostRows(group));
    }
  }

  /**
   * The worst case where that takes about {@code bytes} or less. Otherwise it is that much, or up
   * to a few times more if the graph's degrees say that a batch will need it.
   */
  public static BatchCapacity first(BatchRecipe recipe, long bytes) {
    BatchCapacity least = ofBytes(recipe, bytes);
    BatchCapacity expected = least.holdingExpectedBatch();
    return expected.approximateBytes() / MOST_EXPECTED_FACTOR <= bytes ? expected : least;
  }

  private static BatchCapacity ofBytes(BatchRecipe recipe, long bytes) {
    int hops = recipe.hops();
    long rowBytes = recipe.features().stream().mapToLong(recipe.plan::rowBytesOf).sum();
    long[] ids = new long[recipe.plan.endList + 1];
    long[] nodes = new long[hops + 1];
    long[] rows = new long[recipe.groups().size()];
    Arrays.fill(ids, bytes / (EDGE_BYTES * recipe.plan.endList));
    Arrays.fill(nodes, bytes / (NODE_BYTES + rowBytes + segmentBytes(recipe)));
    nodes[hops] = bytes / (NODE_BYTES + rowBytes);
    Arrays.fill(rows, nodes[hops]);
    return new BatchCapacity(recipe, ids, nodes, rows, 0);
  }

  /**
   * With room for a batch whose nodes have the mean degree, and whose sources are spread evenly
   * over the graph. Hubs and communities make sources repeat, so most batches have fewer nodes.
   */
  private BatchCapacity holdingExpectedBatch() {
    HopPlan plan = recipe.plan.hops;
    double graph = Math.max(1, recipe.dataset().nodeCount());

    long[] moreIds = ids.clone();
    long[] moreNodes = nodes.clone();
    double expanded = 0;
    double reached = nodes[0];
    double allEdges = 0;
    for (int hop = 0; hop < recipe.hops(); hop++) {
      double edges = (reached - expanded) * plan.size(hop).usualPerNode();
      expanded = plan.fromNewNodes() ? reached : 0;
      reached +=
          recipe.plan.hops.repeatsNodes() ? edges : (reached - graph) * Math.expm1(-edges / graph);
      allEdges += edges;
      moreIds[hop + 1] = atLeast(ids[hop + 1], edges);
      moreNodes[hop + 1] = atLeast(nodes[hop + 1], reached);
    }
    long[] moreRows = rows.clone();
    for (int group = 0; group < rows.length; group++) {
      boolean onEdges = recipe.groups().get(group).onEdges();
      moreRows[group] = atLeast(rows[group], onEdges ? allEdges : reached);
    }
    return new BatchCapacity(recipe, moreIds, moreNodes, moreRows, 0);
  }

  private static long atLeast(long held, double expected) {
    return Math.max(held, (long) Math.ceil(expected * EXPECTED_MARGIN));
  }

  /** This capacity if the batch fits in it, and otherwise one with a quarter to spare. */
  BatchCapacity fitting(ControlBlock batch) {
    if (holds(batch)) {
      return this;
    }
    long[] grownIds = grown(ids, batch::wantedIds, "edges in one hop");
    long[] grownNodes = grown(nodes, batch::wantedNodes, "nodes");
    long edges = IntStream.rangeClosed(1, recipe.hops()).mapToLong(batch::wantedIds).sum();
    HopSize.checkedCount(recipe.plan.joinsHops() ? edges : 0, "edges");
    HopSize.checkedCount(
        lanes() * batch.wantedNodes(recipe.plan.endList - 1), "pairs of a node and an edge type");
    long[] grownRows = grown(rows, batch::wantedRows, "rows");
    long grownSegments =
        batch.wantedSegments() > segments ? withSpare(batch.wantedSegments()) : segments;
    return new BatchCapacity(recipe, grownIds, grownNodes, grownRows, grownSegments);
  }

  private static long[] grown(long[] held, IntToLongFunction wanted, String what) {
    return IntStream.range(0, held.length)
        .mapToLong(
            i -> {
              int count = HopSize.checkedCount(wanted.applyAsLong(i), what);
              return count > held[i] ? withSpare(count) : held[i];
            })
        .toArray();
  }

  boolean holds(ControlBlock batch) {
    boolean holds = batch.wantedSegments() <= segments;
    for (int stage = 0; stage < ids.length; stage++) {
      holds &= batch.wantedIds(stage) <= ids[stage];
    }
    for (int stage = 0; stage < nodes.length; stage++) {
      holds &= batch.wantedNodes(stage) <= nodes[stage];
    }
    for (int group = 0; group < rows.length; group++) {
      holds &= batch.wantedRows(group) <= rows[group];
    }
    return holds;
  }

  public static long withSpare(long count) {
    return count + Sizes.ceilDiv(count, 4);
  }

  long ids(int stage) {
    return ids[stage];
  }

  /** After a stage, and so at the start of the hop with that number. */
  long nodes(int stage) {
    return nodes[stage];
  }

  long nodes() {
    return nodes[recipe.hops()];
  }

  /** Of the nodes that a hop starts from, or that the one edge list leads to. */
  long segments(int list) {
    return list == recipe.hops()
        ? lanes() * nodes[list]
        : Math.min(segments, recipe.plan.hops.segmentsPerNode * nodes[list]);
  }

  /** The most segments of a node in the last edge list. */
  private long lanes() {
    return recipe.plan.hasOneList() ? recipe.plan.types.lanes() : recipe.plan.hops.segmentsPerNode;
  }

  public long rows(int group) {
    return rows[group];
  }

  /** Of all hops. */
  long sampledEdges() {
    return Arrays.stream(ids, 1, recipe.hops() + 1).sum();
  }

  /** An array of edges holds those of all hops, and then those of the last list in their place. */
  private long edges() {
    return Math.max(sampledEdges(), ids[recipe.plan.endList]);
  }

  /** The offsets of all blocks. */
  long columns() {
    return recipe.plan.hops.segmentsPerNode
        * Arrays.stream(nodes, recipe.plan.firstList, recipe.plan.endList)
            .map(count -> count + recipe.plan.types.nodeTypes())
            .sum();
  }

  long length(BatchArray array) {
    return array.length(recipe, recipe.plan.maxSeeds(), nodes(), edges(), columns());
  }

  long bytes(BatchArray array) {
    return array.elementBytes(recipe) * length(array);
  }

  /** The most cells of the node table that are claimed, also in a batch that overflows. */
  long claims() {
    long claims =
        Math.min(
            nodes() + Arrays.stream(ids, 0, nodes.length).max().orElse(0), ids[0] + sampledEdges());
    return recipe.plan.hops.repeatsNodes()
        ? claims
        : Math.min(claims, recipe.dataset().nodeCount());
  }

  /** The scratch memory of the sampler's kernels, which all hops share. */
  long scratchBytes() {
    SamplingKernel kernel = recipe.plan.hops.kernel().orElse(null);
    return IntStream.range(0, kernel == null ? 0 : recipe.hops())
        .mapToLong(hop -> requireNonNull(kernel).scratchBytes(hop, nodes[hop], ids[hop + 1]))
        .max()
        .orElse(0);
  }

  public long approximateBytes() {
    long features = 0;
    for (int group = 0; group < rows.length; group++) {
      for (StoredArray array : recipe.groups().get(group).arrays()) {
        features += rows[group] * recipe.plan.rowBytesOf(array);
      }
    }
    return samplingBytes() + features;
  }

  /** About the bytes of a batch without its features. */
  public long samplingBytes() {
    return nodes() * NODE_BYTES
        + (recipe.plan.splitsEdges
            ? segments(recipe.hops() - 1) * SEGMENT_BYTES + columns() * COLUMN_BYTES
            : 0)
        + (recipe.plan.hasOneList() ? segments(recipe.hops()) * LIST_SEGMENT_BYTES : 0)
        + Arrays.stream(ids).sum() * EDGE_BYTES
        + scratchBytes();
  }

  /** Per node that a hop starts from. */
  private static long segmentBytes(BatchRecipe recipe) {
    long lanes = recipe.plan.splitsEdges ? recipe.plan.hops.segmentsPerNode : 0;
    return Math.min(lanes, FIRST_SEGMENTS_PER_NODE) * SEGMENT_BYTES + lanes * COLUMN_BYTES;
  }
}
