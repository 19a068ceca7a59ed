package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.loader.internal.DeviceAllocator;
import io.graphfeed.loader.internal.place.Layout;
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
    free = Queues.event(backend.gpu, owner);
    memory = owner.own(new Scope());
  }

  /** Makes room for this many rows of each group. Call {@link #discard} first if they grew. */
  void reserve(long[] rows) {
    if (held) {
      return;
    }
    memory.close();
    List<Layout.Placed> features = backend.layout().features();
    for (int i = 0; i < addresses.length; i++) {
      Layout.Placed feature = features.get(i);
      addresses[i] =
          allocate(rows[feature.group()] * backend.recipe.plan.rowBytesOf(feature.array()));
    }
    if (backend.allocator != null) {
      Queues.record(free, backend.allocatorStream);
    }
    held = true;
  }

  private long allocate(long bytes) {
    GpuSpace space = backend.gpu.space();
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
      Queues.await(free);
      backend.retire(memory);
    }
    held = false;
  }

  void releaseAfter(CUstream consumer) {
    if (backend.allocator == null) {
      Queues.record(free, consumer);
    } else {
      held = false;
      memory.close();
    }
  }
}
