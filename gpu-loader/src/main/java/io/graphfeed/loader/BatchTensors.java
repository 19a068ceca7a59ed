package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.batch.SampledArrays;
import io.graphfeed.loader.internal.ids.IdValues;
import io.graphfeed.loader.internal.ids.OriginalIds;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Makes the tensors that view one batch's buffers. The caller holds the batch's lock. */
record BatchTensors(Minibatch batch, Backend backend, BatchRecipe recipe, BatchSlot slot) {
  SampledArrays arrays() {
    return slot.arrays();
  }

  long count(int word) {
    return arrays().count(word);
  }

  Tensor at(long address, DType dtype, long... shape) {
    return new Tensor(batch, backend, address, dtype, shape);
  }

  /** A view of one of the batch's arrays, from element {@code first} on. */
  Tensor part(BatchArray part, long first, long... shape) {
    long bytes = part.elementBytes(recipe);
    if (bytes == 0) {
      throw new InvalidOptionException(
          switch (part) {
            case LABELS -> "these seeds have no labels";
            case SEED_TIMES, NODE_TIMES, TYPED_NODE_TIMES -> "only a temporal sampler gives times";
            case NODE_SEEDS, TYPED_NODE_SEEDS -> "only a disjoint sampler gives each node one seed";
            case VISIT_COUNTS, BLOCK_VISIT_COUNTS -> "only random walks give visit counts";
            case EDGE_TYPES -> "edge types need edgeIds() and a graph with several of them";
            default -> "the loader was built without edgeIds()";
          });
    }
    return at(arrays().address(part) + first * bytes, part.dtype(recipe), shape);
  }

  /** {@code part} is an array of the seeds' nodes, or of their positions. */
  Tensor seeds(BatchArray part, long first, long count) {
    return recipe.plan.seeds.width == 1
        ? part(part, first, count)
        : part(part, 2 * first, count, 2);
  }

  Tensor negatives(BatchArray part, long first, long count) {
    int each = recipe.plan.seeds.negatives;
    require(each > 0, "these seeds have no negatives");
    return part(part, 2L * slot.keys().seedCount + first * each, count, each);
  }

  Tensor labels(long first, long count) {
    StoredArray labels = recipe.arrays.labels();
    return part(BatchArray.LABELS, first, labels == null ? new long[0] : shapeOf(labels, count));
  }

  private static long[] shapeOf(StoredArray source, long rows) {
    long[] shape = source.shape();
    shape[0] = rows;
    return shape;
  }

  /** One node type's range of {@code typed}, or all of {@code whole} if there is one type. */
  Tensor ofNodeType(String name, BatchArray whole, BatchArray typed) {
    int type = recipe.plan.types.nodeType(name);
    if (!recipe.plan.splitsNodes) {
      return part(whole, 0, batch.nodeCount());
    }
    long first = count(recipe.layout.nodeStart(type));
    return part(typed, first, count(recipe.layout.nodeStart(type + 1)) - first);
  }

  /** Computes the destination of each of a CSC's edges. */
  Tensor destinations(int view, Tensor indptr, Tensor indices) {
    int edges = (int) indices.rows();
    int nodes = (int) indptr.rows() - 1;
    return at(arrays().destinations(view, indptr.address(), nodes, edges), DType.INT32, edges);
  }

  /** The number of a hop's edge list. */
  int listOf(int hop) {
    require(
        !recipe.plan.hasOneList(),
        "the subgraph is %s, so it has one edge list and none for each hop",
        recipe.plan.hops.options.subgraph);
    return Objects.checkIndex(hop, recipe.hops());
  }

  /** The number of the list that replaces those of the hops. */
  int onlyList() {
    require(recipe.plan.hasOneList(), "the subgraph is directional, so name one of its hops");
    return recipe.plan.firstList;
  }

  Tensor indptr(int list) {
    return at(arrays().indptr(list), DType.INT32, arrays().nodeCount(list) + 1L);
  }

  Tensor indices(int list) {
    return at(arrays().indices(list), DType.INT32, arrays().edgeCount(list));
  }

  /** One list's range of an array with an element per edge. */
  Tensor ofEdges(BatchArray part, int list) {
    return part(part, edgesBefore(list), arrays().edgeCount(list));
  }

  Block block(int list, String edgeType) {
    require(
        recipe.plan.blocks || !recipe.plan.visitCounts,
        "random walks cross edge types, so they give no blocks; use the whole batch's indices");
    Minibatch.requireViews(recipe.plan.blocks);
    return new Block(this, list, recipe.plan.types.edgeType(edgeType));
  }

  IdValues originalEdgeIds(OriginalIds ids, int list) {
    List<String> names = recipe.plan.types.edgeNames();
    long[] edges = ofEdges(BatchArray.EDGE_IDS, list).toLongArray();
    long[] types =
        names.size() > 1
            ? ofEdges(BatchArray.EDGE_TYPES, list).toLongArray()
            : new long[edges.length];
    return ids.ofEdges(edges, place -> names.get((int) types[place]));
  }

  IdValues originalEdgeIds(OriginalIds ids, int list, String edgeType) {
    return ids.ofEdges(block(list, edgeType).edgeIds().toLongArray(), edgeType);
  }

  /** The edges of the lists before this one. */
  long edgesBefore(int list) {
    return IntStream.range(recipe.plan.firstList, list).mapToLong(arrays()::edgeCount).sum();
  }

  /** A node feature's rows, or an edge feature's in one list. */
  Tensor feature(String name, boolean onEdges, int list) {
    for (int group = 0, first = 0; group < recipe.groups().size(); group++) {
      FeatureGroup features = recipe.groups().get(group);
      int place = features.names().indexOf(name);
      if (place >= 0 && features.onEdges() == onEdges) {
        return rowsOf(group, features.arrays().get(place), slot.feature(first + place), list);
      }
      first += features.names().size();
    }
    throw new InvalidOptionException(
        "the loader fetches %s, not '%s'".formatted(featureNames(recipe, onEdges), name));
  }

  private Tensor rowsOf(int group, StoredArray array, long address, int list) {
    FeatureGroup features = recipe.groups().get(group);
    long first = 0;
    long count = arrays().rowCount(group);
    if (features.onEdges() && recipe.plan.splitsEdges) {
      int start = recipe.layout.blockStart(features.type(), list);
      first = count(start) - count(recipe.layout.firstRow(features));
      count = count(start + 1) - count(start);
    } else if (features.onEdges()) {
      first = edgesBefore(list);
      count = arrays().edgeCount(list);
    }
    long start = address + first * recipe.plan.rowBytesOf(array);
    return at(start, recipe.plan.dtypeOf(array), shapeOf(array, count));
  }

  static List<String> featureNames(BatchRecipe recipe, boolean onEdges) {
    return recipe.groups().stream()
        .filter(group -> group.onEdges() == onEdges)
        .flatMap(group -> group.names().stream())
        .toList();
  }
}
