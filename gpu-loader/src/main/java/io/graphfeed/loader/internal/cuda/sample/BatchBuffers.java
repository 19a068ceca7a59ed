package io.graphfeed.loader.internal.cuda.sample;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import java.util.stream.IntStream;

/** The device addresses of a sampled batch's arrays, at one capacity. */
final class BatchBuffers {
  final BatchCapacity capacity;

  /** Each seed's index among all seeds, as int64, by which its label is fetched. */
  final long items;

  final long[] indptr;
  final long[] indices;
  private final long[] arrays;
  private final GpuSampler sampler;
  private final Scope owner;

  BatchBuffers(GpuSampler sampler, Scope owner) {
    this.sampler = sampler;
    this.owner = owner;
    capacity = sampler.capacity;
    BatchRecipe recipe = sampler.recipe;
    items = allocate((long) Long.BYTES * recipe.plan.maxSeeds());
    arrays =
        BatchArray.ALL.stream()
            .mapToLong(
                array -> array.elementBytes(recipe) == 0 ? 0 : allocate(capacity.bytes(array)))
            .toArray();
    indptr =
        IntStream.range(0, recipe.plan.endList)
            .mapToLong(list -> allocate((capacity.nodes(list) + 1) * Integer.BYTES))
            .toArray();
    indices =
        IntStream.range(0, recipe.plan.endList)
            .mapToLong(list -> allocate(capacity.ids(list + 1) * Integer.BYTES))
            .toArray();
  }

  /** 0 if batches lack the array. */
  long address(BatchArray array) {
    return arrays[array.index()];
  }

  /** Where a stage's node ids are replaced by their positions. */
  long positions(int stage) {
    return stage == 0 ? address(BatchArray.SEED_POSITIONS) : indices[stage - 1];
  }

  /** Memory that lives as long as these buffers. */
  long allocate(long bytes) {
    return sampler.allocate(owner, bytes);
  }
}
