package io.graphfeed.loader.internal.cuda.driver;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * Allocates a GPU's memory, and takes some back from caches and automatically placed arrays when it
 * runs out. Their owners <em>offer</em> it. Taking it <em>moves</em> memory to other addresses, so
 * every {@link CudaGraph} is launched under this object's lock, and is recorded again after a move.
 */
public final class GpuMemoryManager {
  /** The stream that CUDA graphs are recorded on, under the lock. Nothing runs on it. */
  final CUstream recording;

  private record Offer(boolean automatic, LongSupplier bytes, LongConsumer shrink) {}

  private final Gpu gpu;
  private final List<Offer> offers = new CopyOnWriteArrayList<>();
  private final List<Runnable> trims = new CopyOnWriteArrayList<>();
  private final AtomicLong reserve = new AtomicLong();
  private long moves;

  GpuMemoryManager(Gpu gpu, CUstream recording) {
    this.gpu = gpu;
    this.recording = recording;
  }

  /**
   * Offers memory until the result is closed. The newest offer is taken first.
   *
   * @param automatic if false, only {@link #giveUp} takes it
   * @param bytes how much is still on offer
   * @param shrink is told the bytes that are needed, and lowers the offer through {@link #move}
   */
  public AutoCloseable offer(boolean automatic, LongSupplier bytes, LongConsumer shrink) {
    Offer offer = new Offer(automatic, bytes, shrink);
    offers.add(0, offer);
    return () -> offers.remove(offer);
  }

  /** Until the result is closed, a framework's idle memory is asked for before any offer. */
  public AutoCloseable trimFirst(Runnable trim) {
    trims.add(trim);
    return () -> trims.remove(trim);
  }

  /** Allocates, taking offers if it must. The caller holds no cache's lock. */
  public GpuMemory demand(long bytes, String what) {
    return demand(bytes, () -> GpuMemory.onDevice(gpu, bytes, what));
  }

  /** Retries an allocation that throws {@link GpuMemoryException}, taking offers in between. */
  public <T> T demand(long bytes, Supplier<T> allocation) {
    for (boolean trimmed = trims.isEmpty(); ; trimmed = true) {
      long before = moves();
      try {
        return allocation.get();
      } catch (GpuMemoryException e) {
        if (!trimmed) {
          trims.forEach(Runnable::run);
        } else if (moves() == before && !makeRoom(bytes) && moves() == before) {
          throw e;
        }
      }
    }
  }

  /** Takes nothing if all the offers together would not be enough; see {@link Gpu#hasPeers}. */
  private boolean makeRoom(long bytes) {
    List<Offer> open = openOffers(true);
    long offered = open.stream().mapToLong(offer -> offer.bytes.getAsLong()).sum();
    if (gpu.hasPeers() || open.isEmpty() || bytes > gpu.freeBytes() + offered) {
      return false;
    }
    open.get(0).shrink.accept(bytes);
    return true;
  }

  /** Takes offers until this much is freed or none is left, and returns the bytes freed. */
  public long giveUp(long bytes) {
    return take(bytes, false);
  }

  /**
   * Takes automatic offers until this much is free, as earlier loaders may have left less. A
   * reserve that was stated before takes nothing, since the model may be using it by now.
   */
  public void raiseReserve(long bytes) {
    if (reserve.getAndAccumulate(bytes, Math::max) < bytes && !gpu.hasPeers()) {
      take(bytes - gpu.freeBytes(), true);
    }
  }

  private long take(long bytes, boolean onlyAutomatic) {
    long freed = 0;
    List<Offer> open = openOffers(onlyAutomatic);
    for (; freed < bytes && !open.isEmpty(); open = openOffers(onlyAutomatic)) {
      Offer newest = open.get(0);
      long before = newest.bytes.getAsLong();
      long movesBefore = moves();
      newest.shrink.accept(bytes - freed);
      // An array that cannot be pinned withdraws its offer, and stays.
      freed += moves() == movesBefore ? 0 : before - newest.bytes.getAsLong();
    }
    return freed;
  }

  private List<Offer> openOffers(boolean onlyAutomatic) {
    return offers.stream()
        .filter(offer -> (offer.automatic || !onlyAutomatic) && offer.bytes.getAsLong() > 0)
        .toList();
  }

  /** Changes addresses while the GPU is idle and current. */
  public synchronized void move(Runnable change) {
    try (Gpu.Entered unused = gpu.enter()) {
      check(JCudaDriver.cuCtxSynchronize(), "cuCtxSynchronize");
      moves++;
      change.run();
    }
  }

  synchronized long moves() {
    return moves;
  }
}
