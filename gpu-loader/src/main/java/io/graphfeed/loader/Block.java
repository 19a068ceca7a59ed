package io.graphfeed.loader;

import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.FeatureGroups;
import java.util.List;

/**
 * The edges of one type, at one hop or in the whole subgraph, valid as long as their batch.
 * Destinations are the first nodes of their type, and sources are positions in {@link
 * Minibatch#nodes(String)} of theirs.
 */
public final class Block {
  private final BatchTensors tensors;
  private final int list;
  private final int type;
  private final Tensor indptr;
  private final Tensor indices;
  private final BatchArray ids;
  private final long firstId;

  Block(BatchTensors tensors, int list, int type) {
    this.tensors = tensors;
    this.list = list;
    this.type = type;
    if (tensors.recipe().plan.splitsEdges) {
      GraphTypes types = tensors.recipe().plan.types;
      BatchCountLayout layout = tensors.recipe().layout;
      int destination = types.destination(type);
      long column =
          types.lane(type) * tensors.count(layout.laneLength())
              + tensors.count(layout.columnStart(destination, list));
      ids = BatchArray.BLOCK_EDGE_IDS;
      firstId = tensors.count(layout.blockStart(type, list));
      long edges = tensors.count(layout.blockStart(type, list) + 1) - firstId;
      indptr =
          tensors.part(
              BatchArray.BLOCK_INDPTR,
              column,
              tensors.count(layout.nodeCount(list, destination)) + 1);
      indices = tensors.part(BatchArray.BLOCK_INDICES, firstId, edges);
    } else {
      ids = BatchArray.EDGE_IDS;
      firstId = tensors.edgesBefore(list);
      indptr = tensors.indptr(list);
      indices = tensors.indices(list);
    }
  }

  public Tensor indptr() {
    return indptr;
  }

  /** Each edge's source. */
  public Tensor indices() {
    return indices;
  }

  /** Each edge's destination. It is computed when first asked for. */
  public Tensor destinations() {
    return tensors
        .batch()
        .destinations((type + 1) * tensors.recipe().plan.endList + list, indptr, indices);
  }

  /** Each edge's row in the features of its type. */
  public Tensor edgeIds() {
    return tensors.batch().whileValid(() -> tensors.part(ids, firstId, indices.rows()));
  }

  /** With {@link Sampler#randomWalks}, how often each edge's source was visited. */
  public Tensor visitCounts() {
    BatchArray counts =
        tensors.recipe().plan.splitsEdges ? BatchArray.BLOCK_VISIT_COUNTS : BatchArray.VISIT_COUNTS;
    return tensors.batch().whileValid(() -> tensors.part(counts, firstId, indices.rows()));
  }

  /** A row per edge, of a feature named without its type. */
  public Tensor feature(String name) {
    List<String> types = tensors.recipe().plan.types.edgeNames();
    String key = FeatureGroups.key(types, types.get(type), name);
    return tensors.batch().whileValid(() -> tensors.feature(key, true, list));
  }
}
