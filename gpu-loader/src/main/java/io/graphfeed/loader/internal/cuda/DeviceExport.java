package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.batch.ArrayCopy;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import java.util.List;
import jcuda.driver.CUstream;

/**
 * Copies a batch's arrays into its consumer's tensors, with one launch of {@code export.cu}. Each
 * batch slot has its own. The slot's next batch follows the launch, so the table of copies is free
 * again by the time that batch is exported.
 */
final class DeviceExport {
  private static final String KERNEL = "export_arrays";
  private static final int BLOCKS_PER_MULTIPROCESSOR = 4;
  private static final long TILE_ITEMS = 1024;
  private static final long ITEMS_PER_THREAD = 4;
  private static final int COPY_WORDS = 9;
  private static final int LEAST_CAPACITY = 64;

  private final Gpu gpu;
  private final Scope scope;
  private int capacity;
  private long host;
  private long device;

  DeviceExport(Gpu gpu, Scope owner) {
    this.gpu = gpu;
    scope = owner.own(new Scope());
  }

  /** No copy is empty. */
  @SuppressWarnings("EnumOrdinal")
  void launchAsync(List<ArrayCopy> copies, CUstream stream) {
    reserve(copies.size());
    long tiles = 0;
    long word = 0;
    for (ArrayCopy copy : copies) {
      boolean plain = copy.kind() == ArrayCopy.Kind.BYTES;
      long itemBytes = plain ? widestLoad(copy) : copy.itemBytes();
      long items = plain ? copy.items() / itemBytes : copy.items();
      long[] fields = {
        tiles,
        copy.kind().ordinal(),
        copy.source(),
        copy.target(),
        items,
        itemBytes,
        copy.stride(),
        copy.repeat(),
        copy.columns()
      };
      for (long field : fields) {
        Memory.putLong(host, word++, field);
      }
      tiles += Sizes.ceilDiv(items, TILE_ITEMS);
    }
    CudaStreams.uploadAsync(host, device, word * Long.BYTES, stream);
    long threads = tiles * TILE_ITEMS / ITEMS_PER_THREAD;
    int blocks = gpu.kernels().blocks(threads, BLOCKS_PER_MULTIPROCESSOR, KERNEL);
    gpu.kernels().launchAsync(KERNEL, blocks, 1, stream, new long[] {device, copies.size(), tiles});
  }

  private static long widestLoad(ArrayCopy copy) {
    long alignment = Long.lowestOneBit(copy.source() | copy.target() | copy.items());
    return alignment >= 16 ? 16 : alignment >= 4 ? 4 : 1;
  }

  // An outgrown table is kept, because freeing it would wait for the model.
  private void reserve(int copies) {
    if (copies > capacity) {
      int wanted = Math.max(LEAST_CAPACITY, 2 * copies);
      long bytes = (long) wanted * COPY_WORDS * Long.BYTES;
      host = scope.own(GpuMemory.pinned(gpu, bytes)).hostAddress();
      device = scope.own(gpu.memory().demand(bytes, "a batch")).address();
      capacity = wanted;
    }
  }
}
