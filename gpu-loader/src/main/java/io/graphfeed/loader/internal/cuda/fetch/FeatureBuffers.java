package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.DeviceAllocator;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.Driver;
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

  /** By feature. They are valid from {@link #reserve} until {@link #releaseAfter}. */
  final long[] addresses;

  /** Marks the end of the memory's last use. */
  final CUevent free;

  private final FetchContext context;
  private final Scope memory;
  private final CUstream allocatorStream;
  private boolean held;

  FeatureBuffers(FetchContext context, Scope owner) {
    this.context = context;
    addresses = new long[context.placement().features().size()];
    free = CudaStreams.event(context.gpu(), owner);
    memory = owner.own(new Scope());
    DeviceAllocator allocator = context.allocator();
    allocatorStream = Driver.stream(allocator == null ? 0 : allocator.stream());
  }

  /** Makes room for this many rows of each group. Call {@link #discard} first if they grew. */
  void reserve(long[] rows) {
    if (held) {
      return;
    }
    memory.close();
    List<PlacementPlan.Placed> features = context.placement().features();
    for (int i = 0; i < addresses.length; i++) {
      PlacementPlan.Placed feature = features.get(i);
      addresses[i] =
          allocate(rows[feature.group()] * context.recipe().plan.rowBytesOf(feature.array()));
    }
    if (context.allocator() != null) {
      CudaStreams.record(free, allocatorStream);
    }
    held = true;
  }

  private long allocate(long bytes) {
    GpuMemoryManager manager = context.gpu().memory();
    DeviceAllocator allocator = context.allocator();
    if (allocator == null) {
      return memory.own(manager.demand(bytes, WHAT)).address();
    }
    long address = manager.demand(bytes, () -> allocateFrom(allocator, bytes));
    memory.onClose(() -> allocator.free(address));
    return address;
  }

  private long allocateFrom(DeviceAllocator allocator, long bytes) {
    long address = allocator.allocate(Math.max(1, bytes));
    if (address == 0) {
      throw new GpuMemoryException(WHAT, bytes, context.gpu().freeBytes(), context.gpu().ordinal());
    }
    return address;
  }

  /** Gives the buffers up. No fetch may be writing to them. */
  void discard() {
    if (held && context.allocator() == null) {
      CudaStreams.await(free);
      context.retire().accept(memory);
    }
    held = false;
  }

  void releaseAfter(CUstream consumer) {
    if (context.allocator() == null) {
      CudaStreams.record(free, consumer);
    } else {
      held = false;
      memory.close();
    }
  }
}
