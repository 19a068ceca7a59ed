package io.graphfeed.loader.internal.cuda.cache;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.FatalGpuException;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.driver.GpuMemoryException;
import io.graphfeed.loader.internal.cuda.driver.GpuMemoryManager;
import io.graphfeed.loader.internal.cuda.driver.PinException;
import io.graphfeed.loader.internal.placement.SharedPinning;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A whole array in GPU or pinned memory, where kernels read it. It is a checked copy, which later
 * changes to the file do not reach. One that was put in GPU memory automatically moves to pinned
 * memory if the room is missing, then or later.
 */
public final class ResidentArray implements AutoCloseable {
  private final Gpu gpu;
  private final StoredArray array;
  private final @Nullable String sharedName;
  private final Scope offer = new Scope();
  private volatile GpuMemory memory;
  private volatile boolean movable;

  public ResidentArray(
      Gpu gpu, GraphDataset dataset, StoredArray array, boolean pinned, boolean automatic) {
    this.gpu = gpu;
    this.array = array;
    sharedName = SharedPinning.appliesTo(array, dataset) ? array.hostName() : null;
    GpuMemory device = pinned ? null : automatic ? onDeviceIfItFits() : demand();
    memory = device == null ? pinFromFile() : filled(device, copy -> copy.fill(array));
    movable = automatic && device != null;
    offer.own(gpu.memory().offer(true, () -> movable ? array.bytes() : 0, needed -> leaveDevice()));
  }

  private @Nullable GpuMemory onDeviceIfItFits() {
    try {
      return GpuMemory.onDevice(gpu, array.bytes(), array.name());
    } catch (GpuMemoryException e) {
      return null;
    }
  }

  private GpuMemory demand() {
    return gpu.memory().demand(array.bytes(), array.name());
  }

  private GpuMemory pinFromFile() {
    try {
      return sharedName != null
          ? GpuMemory.shared(gpu, sharedName, array)
          : filled(GpuMemory.pinned(gpu, array.bytes()), copy -> copy.fill(array));
    } catch (PinException e) {
      throw new PinException(array, e);
    }
  }

  // The shared copy cannot be filled from the GPU; see GpuMemory.shared. If the file has changed or
  // gone, only the GPU still has what it held, and the copy is private.
  private GpuMemory pinAgain() {
    try {
      if (sharedName != null && sharedName.equals(array.hostName())) {
        return GpuMemory.shared(gpu, sharedName, array);
      }
    } catch (PinException | FatalGpuException e) {
      throw e;
    } catch (GraphFeedException e) {
      // The file cannot be read, or there is no shared RAM.
    }
    return filled(GpuMemory.pinned(gpu, array.bytes()), copy -> copy.fill(memory, array.bytes()));
  }

  private static GpuMemory filled(GpuMemory empty, UnaryOperator<GpuMemory> fill) {
    Scope scope = new Scope();
    scope.own(empty);
    return scope.orClose(() -> fill.apply(empty));
  }

  private synchronized void leaveDevice() {
    if (movable) {
      try {
        moveTo(pinAgain());
      } catch (PinException e) {
        // It stays, and is no longer on offer, so the room must come from something else.
      }
      movable = false;
    }
  }

  /** Keeps it in GPU memory for good, for a loader whose user placed it there. */
  void keepOnDevice() {
    synchronized (this) {
      movable = false;
    }
    if (memory.isPinned()) {
      moveTo(filled(demand(), copy -> copy.fill(memory, array.bytes())));
    }
  }

  private void moveTo(GpuMemory target) {
    GpuMemory old = memory;
    try {
      gpu.memory().move(() -> memory = target);
    } finally {
      (memory == target ? old : target).close();
    }
  }

  /** It is valid until the next move; see {@link GpuMemoryManager}. */
  public GpuMemory memory() {
    return memory;
  }

  @Override
  public synchronized void close() {
    movable = false;
    offer.close();
    memory.close();
  }
}
