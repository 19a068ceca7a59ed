package io.graphfeed.loader.internal.python;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.HostAllocator;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.batch.Allocators;
import io.graphfeed.loader.internal.batch.DeviceAllocator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** The blocks of memory that Python has lent one loader. It is thread-safe. */
final class PythonMemory {
  // What a native method gives if Python raised. Python keeps the exception as the cause.
  private static final long FAILED = -1;

  private final int loader;
  private final NavigableMap<Long, Long> sizes = new ConcurrentSkipListMap<>();
  private volatile long stream;

  PythonMemory(int loader) {
    this.loader = loader;
  }

  Allocators allocators() {
    return new Allocators(new OnHost(), new OnGpu());
  }

  /** The CUDA stream on which Python's tensors are written. */
  long stream() {
    return stream;
  }

  /** The address of the block that holds these bytes, or 0. */
  long blockOf(long address, long bytes) {
    Map.Entry<Long, Long> block = sizes.floorEntry(address);
    return block != null && address + bytes <= block.getKey() + block.getValue()
        ? block.getKey()
        : 0;
  }

  private long lent(long address, long bytes) {
    if (address == FAILED) {
      throw new GraphFeedException("cannot allocate " + Sizes.bytes(bytes) + " for a batch");
    }
    if (address != 0) {
      sizes.put(address, bytes);
    }
    return address;
  }

  private void giveBack(long address) {
    sizes.remove(address);
    free(loader, address);
  }

  private final class OnHost implements HostAllocator {
    @Override
    public long allocate(long bytes) {
      return lent(allocateOnHost(loader, bytes), bytes);
    }

    @Override
    public void free(long address, long bytes) {
      giveBack(address);
    }
  }

  private final class OnGpu implements DeviceAllocator {
    @Override
    public long stream() {
      stream = gpuStream(loader, 0);
      if (stream == FAILED) {
        throw new GraphFeedException("torch cannot use the GPU");
      }
      return stream;
    }

    @Override
    public long allocate(long bytes) {
      return lent(allocateOnGpu(loader, bytes), bytes);
    }

    @Override
    public void free(long address) {
      giveBack(address);
    }

    @Override
    public void trim() {
      trimGpu(loader, 0);
    }
  }

  // Python registers these, all with one signature; see _lender.py.

  private static native long allocateOnHost(int loader, long bytes);

  private static native long allocateOnGpu(int loader, long bytes);

  private static native long free(int loader, long address);

  private static native long gpuStream(int loader, long unused);

  private static native long trimGpu(int loader, long unused);
}
