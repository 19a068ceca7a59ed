package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.CacheWarmup;
import io.graphfeed.loader.internal.cache.CacheWriteSequencer;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.RowCensus;
import io.graphfeed.loader.internal.cache.unified.ReplicationPlan;
import io.graphfeed.loader.internal.cuda.cache.GpuCacheFiller;
import io.graphfeed.loader.internal.cuda.cache.GpuPool;
import io.graphfeed.loader.internal.cuda.cache.GpuRowCache;
import io.graphfeed.loader.internal.cuda.cache.UnifiedCache;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.features.RamCache;
import io.graphfeed.loader.internal.features.RowSources;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/**
 * The streams that one GPU's fetches are queued on, with the caches that they pass through. Loaders
 * that share caches share all this, since only the streams' order keeps the reads and writes of a
 * cache slot apart.
 *
 * <p>A fetch has two halves: its <em>lookup</em>, and the <em>delivery</em> of its rows. Lookups
 * are queued under this object's lock. Where the host serves the misses, fetches then use the RAM
 * cache, and later queue their deliveries, in that same order.
 */
public final class FetchQueue implements UnifiedCache.User, AutoCloseable {
  /** Updates the GPU cache's directory, and runs ahead while earlier rows cross the bus. */
  public final CUstream lookupStream;

  /** Moves rows, in the order of their lookups. */
  public final CUstream rowStream;

  public final GpuRowCache gpuCache;

  /** If there is one, the GPU cache is this GPU's part of it. */
  public final @Nullable UnifiedCache unified;

  final int poolIndex;
  final LookaheadWindow window = new LookaheadWindow(LookaheadWindow.GPU_BITS);
  final @Nullable RamCache ramCache;

  /** By feature, if it is behind a RAM cache: its slots, pinned. Kernels read and fill them. */
  final @Nullable GpuMemory[] ramRows;

  final CacheWriteSequencer ramLookups = new CacheWriteSequencer();
  final CacheWriteSequencer deliveries = new CacheWriteSequencer();
  public final CacheWarmup warmup;

  private final Gpu gpu;
  private final Scope scope;
  private final RowSources sources;

  /** It outlives the loader that makes it, and so reads only the features that the plan names. */
  private FetchQueue(
      GpuPool pool,
      Scope scope,
      FeatureCaches plan,
      @Nullable UnifiedCache unified,
      RowSources sources) {
    this.gpu = pool.own();
    this.unified = unified;
    this.sources = sources;
    this.scope = scope;
    poolIndex = pool.ownIndex();
    lookupStream = CudaStreams.stream(gpu, scope, true);
    rowStream = CudaStreams.stream(gpu, scope, false);
    gpuCache =
        unified != null ? unified.on(poolIndex) : scope.own(new GpuRowCache(gpu, plan, plan.gpu()));
    ramCache = plan.ram().exists() ? scope.own(new RamCache(plan)) : null;
    ramRows = new GpuMemory[plan.features().size()];
    if (ramCache != null) {
      for (HostFeature feature : plan.features(HostFeature::behindRamCache)) {
        ramRows[feature.index()] = scope.own(GpuMemory.pinning(gpu, ramCache.rows(feature)));
      }
    }
    warmup = new CacheWarmup(deliveries::fail, census -> warm(census, plan));
    if (unified != null) {
      scope.own(unified.join(this));
    } else {
      LongSupplier bytes = () -> deliveries.failed() ? 0 : gpuCache.bytes();
      scope.own(gpu.memory().offer(plan.gpu().automatic(), bytes, this::shrink));
    }
  }

  /** Shares the queue of other loaders with these caches. With no cache, {@code owner} owns it. */
  public static FetchQueue open(
      GpuPool pool,
      FeatureCaches plan,
      RowSources sources,
      SharedResources.Lease shared,
      Scope owner) {
    Supplier<UnifiedCache> pooled = owning(scope -> new UnifiedCache(pool, scope, plan));
    Object key = plan.key(UnifiedCache.class);
    UnifiedCache unified = plan.unified() ? shared.get(key, UnifiedCache.class, pooled) : null;
    Supplier<FetchQueue> own = owning(scope -> new FetchQueue(pool, scope, plan, unified, sources));
    return plan.exist()
        ? shared.get(plan.key(pool.own()), FetchQueue.class, own, one -> one.deliveries.failed())
        : owner.own(own.get());
  }

  private static <T> Supplier<T> owning(Function<Scope, T> create) {
    Scope scope = new Scope();
    return () -> scope.orClose(() -> create.apply(scope));
  }

  private void warm(RowCensus census, FeatureCaches plan) {
    if (unified != null) {
      unified.warm(census);
    } else {
      warmOwn(census, plan);
    }
    if (ramCache != null) {
      ramCache.warm(census, this::rowsOnGpus, sources);
    }
  }

  // A GPU with no slots has no directory to find its peers' rows by.
  private long rowsOnGpus(int group) {
    long own = directory(group).slots();
    ReplicationPlan pooled = unified == null ? null : unified.replication().get(group);
    return pooled != null && own > 0 ? pooled.cached() : own;
  }

  private synchronized void warmOwn(RowCensus census, FeatureCaches plan) {
    if (gpuCache.bytes() > 0) {
      gpu.run(() -> GpuCacheFiller.fill(gpuCache, plan, census, sources));
    }
  }

  @Override
  public RowSources sources() {
    return sources;
  }

  /** Whether another GPU's loader has left nothing to warm. */
  public boolean isWarm() {
    return unified != null && unified.isWarmed() && ramCache == null;
  }

  /** A group's directory on this GPU. It is valid until the next move. */
  GpuRowCache.Directory directory(int group) {
    return unified == null || unified.replication().containsKey(group)
        ? gpuCache.directory(group)
        : GpuRowCache.Directory.NONE;
  }

  private synchronized void shrink(long neededBytes) {
    if (gpuCache.bytes() > 0) {
      whileIdle(() -> gpuCache.shrink(neededBytes));
    }
  }

  @Override
  public synchronized void whileIdle(Runnable change) {
    deliveries.drain();
    change.run();
  }

  void fail(Throwable cause) {
    ramLookups.fail(cause);
    if (ramCache != null) {
      ramCache.fail(cause);
    }
    deliveries.fail(cause);
  }

  @Override
  public synchronized void close() {
    scope.close();
  }
}
