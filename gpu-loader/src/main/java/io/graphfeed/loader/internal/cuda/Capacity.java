package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Sizes;
import io.graphfeed.loader.internal.BatchRecipe;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How many nodes, and items per stage, a slot's buffers hold. Stage 0 is the seeds and stage {@code
 * h + 1} is hop {@code h}. It never exceeds what the recipe can produce.
 */
final class Capacity {
  // What the buffers cost, about: an id, a column and table cells; a position and table cells.
  private static final long NODE_BYTES = 64;
  private static final long EDGE_BYTES = 32;
  private static final long CANDIDATE_BYTES = Integer.BYTES + Long.BYTES;
  // Half of kSharedCandidates in sampling.cu.
  private static final long MAX_SHARED_FANOUT = 64;

  private final BatchRecipe recipe;
  private final long[] items;
  private final long nodes;

  private Capacity(BatchRecipe recipe, long[] wantedItems, long wantedNodes) {
    this.recipe = recipe;
    this.items = new long[recipe.hops() + 1];
    long graphNodes = Math.min(recipe.dataset().nodeCount(), BatchRecipe.MAX_COUNT);
    long graphEdges = Math.min(recipe.dataset().edgeCount(), BatchRecipe.MAX_COUNT);
    items[0] = recipe.maxSeeds();
    long reached = Math.min(graphNodes, items[0]);
    for (int hop = 0; hop < recipe.hops(); hop++) {
      long most = Math.min(graphEdges, reached * Math.min(graphEdges, recipe.fanout(hop)));
      items[hop + 1] = Math.min(most, wantedItems[hop + 1]);
      reached = Math.min(graphNodes, reached + most);
    }
    this.nodes = Math.min(reached, wantedNodes);
  }

  /** The worst case where that takes about {@code bytes} or less, and otherwise a first guess. */
  static Capacity first(BatchRecipe recipe, long bytes) {
    long[] items = new long[recipe.hops() + 1];
    Arrays.fill(items, bytes / (EDGE_BYTES * recipe.hops()));
    return new Capacity(recipe, items, bytes / (NODE_BYTES + featureBytes(recipe)));
  }

  /** This capacity if the batch fits in it, and otherwise one with a quarter to spare. */
  Capacity fitting(ControlBlock batch) {
    if (holds(batch)) {
      return this;
    }
    long[] grownItems = items.clone();
    long grownNodes = nodes;
    for (int stage = 0; stage < items.length; stage++) {
      int wantedItems = BatchRecipe.checkedCount(batch.wantedItems(stage), "edges in one hop");
      int wantedNodes = BatchRecipe.checkedCount(batch.wantedNodes(stage), "nodes");
      if (wantedItems > items[stage]) {
        grownItems[stage] = withSpare(wantedItems);
      }
      if (wantedNodes > nodes) {
        grownNodes = Math.max(grownNodes, withSpare(wantedNodes));
      }
    }
    return new Capacity(recipe, grownItems, grownNodes);
  }

  boolean holds(ControlBlock batch) {
    for (int stage = 0; stage < items.length; stage++) {
      if (batch.wantedItems(stage) > items[stage] || batch.wantedNodes(stage) > nodes) {
        return false;
      }
    }
    return true;
  }

  static long withSpare(long count) {
    return count + Sizes.ceilDiv(count, 4);
  }

  long items(int stage) {
    return items[stage];
  }

  long nodes() {
    return nodes;
  }

  /** The most nodes that a hop starts from. */
  long frontier(int hop) {
    return Math.min(nodes, Arrays.stream(items, 0, hop + 1).sum());
  }

  /** The most distinct nodes that items can claim, also in a batch that overflows. */
  long claims() {
    long claims = nodes + Arrays.stream(items).max().orElse(0);
    return Math.min(recipe.dataset().nodeCount(), Math.min(claims, Arrays.stream(items).sum()));
  }

  /** The candidate edges that LABOR keeps in device memory: none if shared memory holds them. */
  long candidates(int hop) {
    return recipe.ranksSources(hop) && recipe.fanout(hop) > MAX_SHARED_FANOUT
        ? 2 * items[hop + 1]
        : 0;
  }

  /** The most candidates of any hop. */
  long candidates() {
    return IntStream.range(0, recipe.hops()).mapToLong(this::candidates).max().orElse(0);
  }

  long approximateBytes() {
    return samplingBytes() + nodes * featureBytes(recipe);
  }

  /** The same without the features. */
  long samplingBytes() {
    return nodes * NODE_BYTES
        + Arrays.stream(items).sum() * EDGE_BYTES
        + candidates() * CANDIDATE_BYTES;
  }

  private static long featureBytes(BatchRecipe recipe) {
    return recipe.features().stream().mapToLong(StoredArray::rowBytes).sum();
  }
}
