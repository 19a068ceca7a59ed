package io.graphfeed.loader.internal.cuda.sample;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.driver.GpuMemoryException;
import io.graphfeed.loader.internal.cuda.driver.Structs;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.SamplingArrays;
import java.util.function.LongSupplier;

/**
 * Owns the GPU memory that caches the in-edges of a pinned graph's nodes, and mirrors the struct of
 * {@code graph_cache.cuh}. A cache of an automatic size frees itself if the GPU runs short.
 */
public final class GpuGraphCache implements AutoCloseable {
  private static final String WHAT = "the GPU graph cache";

  private final Gpu gpu;
  private final SamplingArrays.Edges arrays;
  private final long cellBytes;
  private final Scope memory = new Scope();
  private final Scope offer = new Scope();
  private volatile long capacity;
  private long cells;

  public GpuGraphCache(Gpu gpu, BatchRecipe recipe, PlacementPlan.Cache size) {
    this.gpu = gpu;
    arrays = recipe.arrays.edges();
    // With the number of edges used after them.
    cellBytes =
        recipe.dataset().nodeCount() * PlacementPlan.GRAPH_CACHE_BYTES_PER_NODE + Long.BYTES;
    if (size.exists()) {
      memory.orClose(() -> allocate(size, cellBytes + padded(size.size()) * arrays.bytesPerEdge()));
    }
    LongSupplier bytes = () -> capacity == 0 ? 0 : size.bytes();
    offer.own(gpu.memory().offer(size.automatic(), bytes, needed -> drop()));
  }

  // Each array then starts at a multiple of 8 bytes.
  private static long padded(long edges) {
    return Sizes.roundUp(edges, Long.BYTES);
  }

  private long allocate(PlacementPlan.Cache size, long bytes) {
    try {
      GpuMemory all =
          size.automatic()
              ? GpuMemory.onDevice(gpu, bytes, WHAT)
              : gpu.memory().demand(bytes, WHAT);
      cells = memory.own(all).address();
      GpuMemory.zero(cells, cellBytes);
      capacity = size.size();
    } catch (GpuMemoryException e) {
      if (!size.automatic()) {
        throw e;
      }
    }
    return capacity;
  }

  private synchronized void drop() {
    if (capacity == 0) {
      return;
    }
    gpu.memory()
        .move(
            () -> {
              capacity = 0;
              memory.close();
            });
  }

  /** In edges. */
  public long capacity() {
    return capacity;
  }

  long[] fields(int threshold) {
    long[] addresses = arrays.widths();
    long next = cells + cellBytes;
    for (int array = 0; array < addresses.length; array++) {
      long width = addresses[array];
      addresses[array] = width == 0 ? 0 : next;
      next += padded(capacity) * width;
    }
    return Structs.join(
        Structs.fields(capacity == 0 ? 0 : cells),
        Structs.edges(arrays, addresses),
        Structs.fields(capacity, cells + cellBytes - Long.BYTES, threshold));
  }

  @Override
  public synchronized void close() {
    capacity = 0;
    offer.close();
    memory.close();
  }
}
