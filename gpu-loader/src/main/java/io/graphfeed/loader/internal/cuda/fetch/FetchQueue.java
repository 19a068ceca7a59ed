package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.CacheWarmup;
import io.graphfeed.loader.internal.cache.CacheWriteSequencer;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.RowCensus;
import io.graphfeed.loader.internal.cuda.cache.GpuCacheFiller;
import io.graphfeed.loader.internal.cuda.cache.GpuPool;
import io.graphfeed.loader.internal.cuda.cache.GpuRowCache;
import io.graphfeed.loader.internal.cuda.cache.ResidentArrays;
import io.graphfeed.loader.internal.cuda.cache.SourceReader;
import io.graphfeed.loader.internal.cuda.cache.UnifiedCache;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.features.OpenFiles;
import io.graphfeed.loader.internal.features.RamCache;
import io.graphfeed.loader.internal.placement.FeatureCaches;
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
public final class FetchQueue implements AutoCloseable {
  /** Keeps the GPU cache's directory, and runs ahead while earlier rows cross the bus. */
  public final CUstream lookupStream;

  /** Moves rows, in the order of their lookups. */
  public final CUstream rowStream;

  public final GpuRowCache gpuCache;

  /** If there is one, the GPU cache is this GPU's part of it, at this place. */
  public final @Nullable UnifiedCache unified;

  final int place;
  final LookaheadWindow window = new LookaheadWindow();
  final @Nullable RamCache ramCache;

  /** The RAM cache's slots, pinned. Kernels read and fill them. */
  final List<GpuMemory> ramRows;

  final CacheWriteSequencer ramLookups = new CacheWriteSequencer();
  public final CacheWriteSequencer deliveries = new CacheWriteSequencer();
  public final CacheWarmup warmup;

  private final Gpu gpu;
  private final Scope scope;
  private final ResidentArrays resident;
  private final OpenFiles files;

  /** It outlives the loader that makes it, and so reads nothing but the plan's sources. */
  public FetchQueue(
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
    lookupStream = CudaStreams.stream(gpu, scope, true);
    rowStream = CudaStreams.stream(gpu, scope, false);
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
    warmup = new CacheWarmup(deliveries, census -> warm(census, plan));
    if (unified != null) {
      scope.own(unified.join(this));
    } else {
      LongSupplier bytes = () -> deliveries.failed() ? 0 : gpuCache.bytes();
      scope.own(gpu.space().offer(plan.gpu().automatic(), bytes, this::shrink));
    }
  }

  private void warm(RowCensus census, FeatureCaches plan) {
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

  private synchronized void warmOwn(RowCensus census, FeatureCaches plan) {
    if (gpuCache.bytes() > 0) {
      try (Gpu.Entered unused = gpu.enter();
          SourceReader reader = newReader();
          GpuCacheFiller warmer = new GpuCacheFiller(gpuCache, plan.sources(), reader)) {
        IntStream.range(0, plan.groupCount())
            .filter(group -> part(group).slots() > 0)
            .forEach(group -> warmer.warm(group, census.of(group)));
      }
    }
  }

  public SourceReader newReader() {
    return new SourceReader(resident, files);
  }

  /** Whether another GPU's loader has left nothing to warm. */
  public boolean isWarm() {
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
  public synchronized void whileIdle(Runnable change) {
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
