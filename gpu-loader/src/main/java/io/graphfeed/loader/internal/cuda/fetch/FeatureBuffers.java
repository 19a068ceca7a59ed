package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.DeviceAllocator;
import io.graphfeed.loader.internal.cuda.CudaBackend;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemoryException;
import io.graphfeed.loader.internal.cuda.driver.GpuMemoryManager;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import java.util.List;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;

/**
 * The GPU memory that one batch's features are gathered into. It is the loader's own and reused, or
 * else a framework's and new for each batch.
 */
final class FeatureBuffers {
  private static final String WHAT = "a batch";

  /** By feature. They hold from {@link #reserve} until {@link #releaseAfter}. */
  final long[] addresses;

  /** Marks the end of the memory's last use. */
  final CUevent free;

  private final CudaBackend backend;
  private final Scope memory;
  private boolean held;

  FeatureBuffers(CudaBackend backend, Scope owner) {
    this.backend = backend;
    addresses = new long[backend.layout().features().size()];
    free = CudaStreams.event(backend.gpu, owner);
    memory = owner.own(new Scope());
  }

  /** Makes room for this many rows of each group. Call {@link #discard} first if they grew. */
  void reserve(long[] rows) {
    if (held) {
      return;
    }
    memory.close();
    List<PlacementPlan.Placed> features = backend.layout().features();
    for (int i = 0; i < addresses.length; i++) {
      PlacementPlan.Placed feature = features.get(i);
      addresses[i] =
          allocate(rows[feature.group()] * backend.recipe.plan.rowBytesOf(feature.array()));
    }
    if (backend.allocator != null) {
      CudaStreams.record(free, backend.allocatorStream);
    }
    held = true;
  }

  private long allocate(long bytes) {
    GpuMemoryManager space = backend.gpu.space();
    DeviceAllocator allocator = backend.allocator;
    if (allocator == null) {
      return memory.own(space.demand(bytes, WHAT)).address();
    }
    long address =
        space.demand(
            bytes,
            () -> {
              long found = allocator.allocate(Math.max(1, bytes));
              if (found == 0) {
                Gpu gpu = backend.gpu;
                throw new GpuMemoryException(WHAT, bytes, gpu.freeBytes(), gpu.ordinal());
              }
              return found;
            });
    memory.onClose(() -> allocator.free(address));
    return address;
  }

  /** While no fetch writes to them. */
  void discard() {
    if (held && backend.allocator == null) {
      CudaStreams.await(free);
      backend.retire(memory);
    }
    held = false;
  }

  void releaseAfter(CUstream consumer) {
    if (backend.allocator == null) {
      CudaStreams.record(free, consumer);
    } else {
      held = false;
      memory.close();
    }
  }
}
