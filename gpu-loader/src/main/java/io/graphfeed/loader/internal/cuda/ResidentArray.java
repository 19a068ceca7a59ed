package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Scope;

/**
 * A checked copy of an array for kernels, which later changes to the file do not reach. One that
 * was put in GPU memory automatically moves to pinned memory if the room is missing, then or later.
 */
final class ResidentArray implements AutoCloseable {
  private final Gpu gpu;
  private final StoredArray array;
  private final Scope offer = new Scope();
  private volatile GpuMemory memory;
  private volatile boolean movable;

  ResidentArray(Gpu gpu, StoredArray array, boolean pinned, boolean automatic) {
    this.gpu = gpu;
    this.array = array;
    Scope scope = new Scope();
    GpuMemory first =
        scope.own(pinned ? GpuMemory.pinned(gpu, array.bytes()) : onDevice(automatic));
    memory = scope.orClose(() -> first.fill(array));
    movable = automatic && !first.isPinned();
    offer.own(gpu.space().offer(() -> movable ? array.bytes() : 0, needed -> leaveDevice()));
  }

  private GpuMemory onDevice(boolean automatic) {
    String name = array.file().getFileName().toString();
    if (!automatic) {
      return gpu.space().demand(array.bytes(), name);
    }
    try {
      return GpuMemory.onDevice(gpu, array.bytes(), name);
    } catch (GpuMemoryException e) {
      return GpuMemory.pinned(gpu, array.bytes());
    }
  }

  private synchronized void leaveDevice() {
    if (movable) {
      moveTo(GpuMemory.pinned(gpu, array.bytes()));
      movable = false;
    }
  }

  /** For a loader that states the GPU as its place. */
  void keepOnDevice() {
    synchronized (this) {
      movable = false;
    }
    if (memory.isPinned()) {
      moveTo(onDevice(false));
    }
  }

  private void moveTo(GpuMemory target) {
    GpuMemory old = memory;
    try {
      gpu.space().move(() -> memory = target.fill(old, array.bytes()));
    } finally {
      (memory == target ? old : target).close();
    }
  }

  /** It holds until the next move; see {@link GpuSpace}. */
  GpuMemory memory() {
    return memory;
  }

  @Override
  public synchronized void close() {
    movable = false;
    offer.close();
    memory.close();
  }
}
