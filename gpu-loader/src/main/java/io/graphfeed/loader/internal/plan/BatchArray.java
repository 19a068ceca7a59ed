package io.graphfeed.loader.internal.plan;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import java.util.List;

/** Names the arrays of a sampled batch, other than each edge list's offsets and sources. */
public enum BatchArray {
  /** Global numbers: each seed's node or ends, and then all the negatives. */
  SEEDS,
  SEED_POSITIONS,
  SEED_TIMES,
  LABELS,
  NODES,
  NODE_TIMES,
  /** In disjoint sampling, the place of the seed that each node serves. */
  NODE_SEEDS,
  /** Those of the first edge list, then those of the second, and so on. */
  EDGE_IDS,
  EDGE_TYPES,
  VISIT_COUNTS,
  /** The seeds and their positions again, counted within each node's type. */
  TYPED_SEEDS,
  TYPED_SEED_POSITIONS,
  /** The nodes again, grouped by type and as rows within it. */
  TYPED_NODES,
  TYPED_NODE_TIMES,
  TYPED_NODE_SEEDS,
  /** In order of lane, destination type and edge list. */
  BLOCK_INDPTR,
  BLOCK_INDICES,
  BLOCK_EDGE_IDS,
  BLOCK_VISIT_COUNTS;

  public static final List<BatchArray> ALL = List.of(values());

  /** Its place in {@link #ALL}. */
  @SuppressWarnings("EnumOrdinal")
  public int index() {
    return ordinal();
  }

  /** 0 if the recipe's batches lack it. */
  public long elementBytes(BatchRecipe recipe) {
    BatchPlan plan = recipe.plan;
    StoredArray labels = recipe.arrays.labels();
    boolean present =
        switch (this) {
          case SEEDS, SEED_POSITIONS, LABELS, NODES -> true;
          case SEED_TIMES, NODE_TIMES -> plan.time.temporal();
          case NODE_SEEDS -> plan.hops.options.disjoint;
          case TYPED_NODE_SEEDS -> plan.splitsNodes && plan.hops.options.disjoint;
          case EDGE_IDS -> plan.edgeIds;
          case EDGE_TYPES -> plan.edgeTypes;
          case TYPED_SEEDS, TYPED_SEED_POSITIONS, TYPED_NODES -> plan.splitsNodes;
          case TYPED_NODE_TIMES -> plan.splitsNodes && plan.time.temporal();
          case BLOCK_INDPTR, BLOCK_INDICES -> plan.splitsEdges;
          case BLOCK_EDGE_IDS -> plan.splitsEdges && plan.edgeIds;
          case VISIT_COUNTS -> plan.visitCounts;
          case BLOCK_VISIT_COUNTS -> plan.splitsEdges && plan.visitCounts;
        };
    if (this == LABELS) {
      return labels == null ? 0 : labels.rowBytes();
    }
    return present ? dtype(recipe).bytes() : 0;
  }

  public DType dtype(BatchRecipe recipe) {
    return switch (this) {
      case SEEDS, NODES, TYPED_SEEDS, TYPED_NODES -> recipe.idType();
      case SEED_TIMES, NODE_TIMES, TYPED_NODE_TIMES -> DType.INT64;
      case EDGE_IDS, BLOCK_EDGE_IDS -> recipe.edgeIdType();
      case LABELS -> requireNonNull(recipe.arrays.labels()).dtype();
      default -> DType.INT32;
    };
  }

  /** Its elements in a batch with these counts; {@code columns} is that of the blocks' offsets. */
  public long length(BatchRecipe recipe, long seeds, long nodes, long edges, long columns) {
    return switch (this) {
      case SEEDS, SEED_POSITIONS, TYPED_SEEDS, TYPED_SEED_POSITIONS ->
          seeds * recipe.plan.seeds.nodesPerSeed();
      case SEED_TIMES, LABELS -> seeds;
      case NODES, NODE_TIMES, NODE_SEEDS, TYPED_NODES, TYPED_NODE_TIMES, TYPED_NODE_SEEDS -> nodes;
      case EDGE_IDS, EDGE_TYPES, BLOCK_INDICES, BLOCK_EDGE_IDS, VISIT_COUNTS, BLOCK_VISIT_COUNTS ->
          edges;
      case BLOCK_INDPTR -> columns;
    };
  }
}
