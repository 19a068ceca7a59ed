package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.loader.internal.cache.Census;
import io.graphfeed.loader.internal.cache.RamCache;
import io.graphfeed.loader.internal.cache.Turns;
import io.graphfeed.loader.internal.cache.Warmup;
import io.graphfeed.loader.internal.cache.Window;
import io.graphfeed.loader.internal.host.OpenFiles;
import io.graphfeed.loader.internal.place.FeatureCaches;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/**
 * The streams for fetches, with the caches that they pass through. Loaders that share caches share
 * all this, since the streams' order is what keeps a slot's reads and writes apart, in both caches.
 *
 * <p>Lookups are queued under this object's lock. Where the host serves the misses, each fetch then
 * takes the RAM cache, and later queues its copies, in the same order.
 */
final class FetchLane implements AutoCloseable {
  /** Keeps the GPU cache's directory, and runs ahead while earlier rows cross the bus. */
  final CUstream lookupStream;

  /** Moves rows, in the order of their lookups. */
  final CUstream rowStream;

  final GpuRowCache gpuCache;

  /** If there is one, the GPU cache is this GPU's part of it, at this place. */
  final @Nullable UnifiedCache unified;

  final int place;
  final Window window = new Window();
  final @Nullable RamCache ramCache;

  /** The RAM cache's slots, pinned. Kernels read and fill them. */
  final List<GpuMemory> ramRows;

  final Turns ramLookups = new Turns();
  final Turns deliveries = new Turns();
  final Warmup warmup;

  private final Gpu gpu;
  private final Scope scope;
  private final ResidentArrays resident;
  private final OpenFiles files;

  /** It outlives the loader that makes it, and so reads nothing but the plan's sources. */
  FetchLane(
      GpuPool pool,
      Scope scope,
      FeatureCaches plan,
      @Nullable UnifiedCache unified,
      ResidentArrays resident,
      OpenFiles files) {
    this.gpu = pool.own();
    this.unified = unified;
    this.resident = resident;
    this.files = files;
    place = pool.place();
    this.scope = scope;
    lookupStream = Queues.stream(gpu, scope, true);
    rowStream = Queues.stream(gpu, scope, false);
    gpuCache =
        unified != null ? unified.on(place) : scope.own(new GpuRowCache(gpu, plan, plan.gpu()));
    RamCache ram =
        plan.ram().exists()
            ? scope.own(new RamCache(files.onDisk(), plan.ramPolicy(), plan.ram().sizes()))
            : null;
    ramCache = ram;
    ramRows =
        ram == null
            ? List.of()
            : IntStream.range(0, files.onDisk().size())
                .mapToObj(i -> scope.own(GpuMemory.pinning(gpu, ram.rows(i))))
                .toList();
    warmup = new Warmup(deliveries, census -> warm(census, plan));
    if (unified != null) {
      scope.own(unified.join(this));
    } else {
      LongSupplier bytes = () -> deliveries.failed() ? 0 : gpuCache.bytes();
      scope.own(gpu.space().offer(plan.gpu().automatic(), bytes, this::shrink));
    }
  }

  private void warm(Census census, FeatureCaches plan) {
    if (unified != null) {
      unified.warm(census);
    } else {
      warmOwn(census, plan);
    }
    if (ramCache != null) {
      ramCache.warm(census, this::rowsOnGpus);
    }
  }

  // A GPU with no slots has no directory to find its peers' rows by.
  private long rowsOnGpus(int group) {
    long own = part(group).slots();
    return unified != null && own > 0 ? unified.cached(group) : own;
  }

  private synchronized void warmOwn(Census census, FeatureCaches plan) {
    if (gpuCache.bytes() > 0) {
      try (Gpu.Entered unused = gpu.enter();
          SourceReader reader = newReader();
          GpuCacheWarmer warmer = new GpuCacheWarmer(gpuCache, plan.sources(), reader)) {
        IntStream.range(0, plan.groupCount())
            .filter(group -> part(group).slots() > 0)
            .forEach(group -> warmer.warm(group, census.of(group)));
      }
    }
  }

  SourceReader newReader() {
    return new SourceReader(resident, files);
  }

  /** Whether another GPU's loader has left nothing to warm. */
  boolean isWarm() {
    return unified != null && unified.isWarmed() && ramCache == null;
  }

  /** A group's directory on this GPU. It holds until the next move. */
  GpuRowCache.Part part(int group) {
    return unified == null || unified.serves(group) ? gpuCache.part(group) : GpuRowCache.Part.NONE;
  }

  private synchronized void shrink(long neededBytes) {
    if (gpuCache.bytes() > 0) {
      whileIdle(() -> gpuCache.shrink(neededBytes));
    }
  }

  /** Runs a change while no fetch is between its two halves. */
  synchronized void whileIdle(Runnable change) {
    deliveries.drain();
    change.run();
  }

  void fail(Throwable cause) {
    ramLookups.fail(cause);
    deliveries.fail(cause);
  }

  @Override
  public synchronized void close() {
    scope.close();
  }
}
