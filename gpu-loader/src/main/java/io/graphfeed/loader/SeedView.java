package io.graphfeed.loader;

import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchRecipe;

/**
 * A batch's seeds of one node type or edge type, valid as long as the batch. Rows are within each
 * node's type, and positions are in {@link Minibatch#nodes(String)} of that type.
 */
public final class SeedView {
  private final BatchTensors tensors;
  private final long first;
  private final int count;
  private final BatchArray rows;
  private final BatchArray positions;

  SeedView(BatchTensors tensors, int run) {
    this.tensors = tensors;
    BatchRecipe recipe = tensors.recipe();
    boolean sorted = recipe.plan.sortsSeeds();
    first = sorted ? tensors.count(recipe.layout.seedStart(run)) : 0;
    count =
        sorted
            ? (int) (tensors.count(recipe.layout.seedStart(run + 1)) - first)
            : tensors.slot().keys().seedCount;
    rows = recipe.plan.splitsNodes ? BatchArray.TYPED_SEEDS : BatchArray.SEEDS;
    positions =
        recipe.plan.splitsNodes ? BatchArray.TYPED_SEED_POSITIONS : BatchArray.SEED_POSITIONS;
  }

  public int count() {
    return count;
  }

  /** Shape (N) for nodes, and (N, 2) for the sources and destinations of edges. */
  public Tensor rows() {
    return tensors.batch().whileValid(() -> tensors.seeds(rows, first, count));
  }

  public Tensor positions() {
    return tensors.batch().whileValid(() -> tensors.seeds(positions, first, count));
  }

  public Tensor labels() {
    return tensors.batch().whileValid(() -> tensors.labels(first, count));
  }

  public Tensor times() {
    return tensors.batch().whileValid(() -> tensors.part(BatchArray.SEED_TIMES, first, count));
  }

  /** Shape (N, K): nodes of the destination's type. */
  public Tensor negatives() {
    return tensors.batch().whileValid(() -> tensors.negatives(rows, first, count));
  }

  public Tensor negativePositions() {
    return tensors.batch().whileValid(() -> tensors.negatives(positions, first, count));
  }
}
