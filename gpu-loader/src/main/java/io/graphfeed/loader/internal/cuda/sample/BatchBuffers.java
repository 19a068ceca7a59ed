package io.graphfeed.loader.internal.cuda.sample;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import java.util.stream.IntStream;

/** The device addresses of a sampled batch's arrays, at one capacity. */
final class BatchBuffers {
  final BatchCapacity capacity;

  /** Each seed's item, as int64, by which its label is fetched. */
  final long items;

  final long[] indptr;
  final long[] indices;
  private final long[] parts;
  private final Gpu gpu;
  private final Scope owner;

  BatchBuffers(Gpu gpu, Scope owner, BatchRecipe recipe, BatchCapacity capacity) {
    this.gpu = gpu;
    this.owner = owner;
    this.capacity = capacity;
    items = allocate((long) Long.BYTES * recipe.plan.maxSeeds());
    parts =
        BatchArray.ALL.stream()
            .mapToLong(part -> part.elementBytes(recipe) == 0 ? 0 : allocate(capacity.bytes(part)))
            .toArray();
    indptr =
        IntStream.range(0, recipe.hops())
            .mapToLong(hop -> allocate((capacity.nodes(hop) + 1) * Integer.BYTES))
            .toArray();
    indices =
        IntStream.range(0, recipe.hops())
            .mapToLong(hop -> allocate(capacity.items(hop + 1) * Integer.BYTES))
            .toArray();
  }

  /** 0 if batches lack the part. */
  long address(BatchArray part) {
    return parts[part.index()];
  }

  /** Where a stage's items get their nodes' positions. */
  long positions(int stage) {
    return stage == 0 ? address(BatchArray.SEED_POSITIONS) : indices[stage - 1];
  }

  /** Memory that lives as long as these buffers. */
  long allocate(long bytes) {
    return owner.own(gpu.space().demand(bytes, "a batch")).address();
  }
}
