package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.loader.internal.BatchRecipe;
import java.util.stream.IntStream;

/** The device addresses of a sampled batch's arrays, at one capacity. */
final class BatchBuffers {
  final Capacity capacity;

  /** Each seed's row in the seed set, as int64, by which its label is fetched. */
  final long items;

  final long seeds;
  final long labels;
  final long nodes;

  /** Per stage: the seeds' positions, then each hop's indices. */
  final long[] positions;

  final long[] indptr;

  private final Gpu gpu;
  private final Scope owner;

  BatchBuffers(Gpu gpu, Scope owner, BatchRecipe recipe, Capacity capacity) {
    this.gpu = gpu;
    this.owner = owner;
    this.capacity = capacity;
    StoredArray labelSource = recipe.labels();
    items = allocate(capacity.items(0) * Long.BYTES);
    seeds = allocate(capacity.items(0) * recipe.idType().bytes());
    labels = labelSource == null ? 0 : allocate(capacity.items(0) * labelSource.rowBytes());
    nodes = allocate(capacity.nodes() * recipe.idType().bytes());
    positions =
        IntStream.rangeClosed(0, recipe.hops())
            .mapToLong(stage -> allocate(capacity.items(stage) * Integer.BYTES))
            .toArray();
    indptr =
        IntStream.range(0, recipe.hops())
            .mapToLong(hop -> allocate((capacity.frontier(hop) + 1) * Integer.BYTES))
            .toArray();
  }

  /** Memory that lives as long as these buffers. */
  long allocate(long bytes) {
    return owner.own(gpu.space().demand(bytes, "a batch")).address();
  }
}
