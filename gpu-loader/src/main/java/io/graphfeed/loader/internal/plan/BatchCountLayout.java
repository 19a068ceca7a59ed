package io.graphfeed.loader.internal.plan;

/**
 * Says where each of a batch's counts is in one array of int64, which the CPU or a kernel fills.
 * Most counts are the offsets at which a type's range starts in a {@link BatchArray} that is
 * grouped by type.
 */
public final class BatchCountLayout {
  /** Always 0. */
  public static final int ZERO = 0;

  public static final int NODES = 1;

  /** The edges of all lists together. */
  public static final int EDGES = 2;

  /** One more than the number of a seed for which no negative exists, or 0. */
  public static final int STUCK_ITEM = 3;

  private static final int SEED_STARTS = 4;

  private final BatchPlan plan;
  private final int types;
  private final int lists;
  private final int nodeStarts;
  private final int nodeCounts;
  private final int columnStarts;
  private final int blockStarts;
  private final int words;

  BatchCountLayout(BatchPlan plan) {
    this.plan = plan;
    types = plan.splitsNodes ? plan.types.nodeTypes() : 0;
    lists = plan.endList - plan.firstList;
    nodeStarts = SEED_STARTS + plan.seeds.runs.size() + 1;
    nodeCounts = nodeStarts + types + 1;
    columnStarts = nodeCounts + plan.endList * types;
    blockStarts = columnStarts + types * lists + 1;
    words = blockStarts + (plan.splitsEdges ? plan.hops.segmentsPerNode * types * lists : 0) + 1;
  }

  public int words() {
    return words;
  }

  /** The count that holds the first seed of one seed type. The next count holds its end. */
  public int seedStart(int run) {
    return SEED_STARTS + run;
  }

  /** The count that holds a node type's first position in {@link BatchArray#TYPED_NODES}. */
  public int nodeStart(int nodeType) {
    return nodeStarts + nodeType;
  }

  /** How many nodes of a type a hop starts from, or an edge list leads to. */
  public int nodeCount(int hop, int nodeType) {
    return nodeCounts + hop * types + nodeType;
  }

  /** Where a block's offsets start within its lane of {@link BatchArray#BLOCK_INDPTR}. */
  public int columnStart(int nodeType, int list) {
    return columnStarts + nodeType * lists + list - plan.firstList;
  }

  /** The length of each of those lanes. */
  public int laneLength() {
    return columnStart(types, plan.firstList);
  }

  /** A block's first edge in {@link BatchArray#BLOCK_INDICES}; the next count ends it. */
  public int blockStart(int lane, int nodeType, int list) {
    return blockStarts + (lane * types + nodeType) * lists + list - plan.firstList;
  }

  public int blockStart(int edgeType, int list) {
    return blockStart(plan.types.lane(edgeType), plan.types.destination(edgeType), list);
  }

  /** The array that lists the rows to fetch for a group. */
  public BatchArray listOf(FeatureGroup group) {
    if (group.onEdges()) {
      return plan.splitsEdges ? BatchArray.BLOCK_EDGE_IDS : BatchArray.EDGE_IDS;
    }
    return plan.splitsNodes ? BatchArray.TYPED_NODES : BatchArray.NODES;
  }

  /** The count that holds where a group's rows start in {@link #listOf}. */
  public int firstRow(FeatureGroup group) {
    return switch (listOf(group)) {
      case TYPED_NODES -> nodeStart(group.type());
      case BLOCK_EDGE_IDS -> blockStart(group.type(), plan.firstList);
      default -> ZERO;
    };
  }

  public int endRow(FeatureGroup group) {
    return switch (listOf(group)) {
      case TYPED_NODES -> nodeStart(group.type() + 1);
      case BLOCK_EDGE_IDS -> blockStart(group.type(), plan.endList);
      case EDGE_IDS -> EDGES;
      default -> NODES;
    };
  }
}
