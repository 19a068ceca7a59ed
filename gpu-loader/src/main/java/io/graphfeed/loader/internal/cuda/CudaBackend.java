package io.graphfeed.loader.internal.cuda;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.backend.BackendResources;
import io.graphfeed.loader.internal.backend.WorkerPool;
import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.batch.DeviceAllocator;
import io.graphfeed.loader.internal.cache.CacheWarmup;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cuda.cache.GpuPool;
import io.graphfeed.loader.internal.cuda.cache.ResidentArrays;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.Driver;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.driver.NoGpuException;
import io.graphfeed.loader.internal.cuda.fetch.FeatureFetcher;
import io.graphfeed.loader.internal.cuda.fetch.FetchContext;
import io.graphfeed.loader.internal.cuda.fetch.FetchQueue;
import io.graphfeed.loader.internal.cuda.sample.BatchCapacity;
import io.graphfeed.loader.internal.cuda.sample.GpuGraphCache;
import io.graphfeed.loader.internal.cuda.sample.GpuSampler;
import io.graphfeed.loader.internal.features.OpenFiles;
import io.graphfeed.loader.internal.features.RowSources;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.GpuBudgets;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.placement.PlacementPlanner;
import io.graphfeed.loader.internal.placement.PlacementText;
import io.graphfeed.loader.internal.placement.RamBudget;
import io.graphfeed.loader.internal.placement.TierOptions;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.SamplingArrays;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/**
 * Makes batches on one GPU. One stream samples while another fetches an earlier batch. It has
 * threads only for files that the host must read. Its public methods enter the GPU themselves.
 */
final class CudaBackend implements Backend {
  private static final int DEFAULT_PREFETCH = 2;

  // The model is left at least this much, or half of a smaller card.
  private static final long LEAST_RESERVE = 8L << 30;

  private record GraphCacheKey(Gpu gpu, SamplingArrays.Edges arrays, long edges) {}

  final Gpu gpu;
  final BatchRecipe recipe;
  final OpenFiles files;
  final RowSources rowSources;
  final GpuSampler sampler;
  final @Nullable WorkerPool<CudaSlot> workers;

  private final GpuGraphCache graphCache;
  private final ResidentArrays resident;
  private final GpuPool pool;
  private final PlacementPlan placement;
  private final FetchQueue queue;
  private final FetchContext fetchContext;
  private final Depths depths;
  private final List<CUstream> sampling;
  private final AtomicLong sampled = new AtomicLong();
  private final String device;
  private final ArrayDeque<FeatureFetcher> freeFetchers = new ArrayDeque<>();
  private final List<CudaSlot> slots = new ArrayList<>();
  private final Scope scope;
  private final Scope retired;
  private int fetchers;

  private CudaBackend(
      GpuPool pool, BatchRecipe recipe, BackendResources resources, String reason, Scope scope) {
    this.pool = pool;
    this.gpu = pool.own();
    this.recipe = recipe;
    this.scope = scope;
    retired = scope.own(new Scope());
    TierOptions tiers = resources.tiers();
    SharedResources.Lease shared = resources.shared();
    DeviceAllocator allocator = resources.allocators().device();
    if (allocator != null) {
      scope.own(gpu.memory().trimFirst(allocator::trim));
    }
    device = "cuda:%d, %s (%s)".formatted(resources.gpu(), gpu.name(), reason);
    int prefetch =
        requireNonNullElse(resources.prefetch(), DEFAULT_PREFETCH + resources.remoteWindow(recipe));
    BatchCapacity capacity = BatchCapacity.first(recipe, resources.firstGpuBufferBytes());
    int mostSampled = requireNonNullElse(tiers.lookahead, LookaheadWindow.DEFAULT_BATCHES) + 1;
    // A framework still holds its last batch while it asks for the next.
    int fetched = prefetch + (allocator == null ? 1 : 2);
    long batchBytes =
        fetched * capacity.approximateBytes() + mostSampled * capacity.samplingBytes();
    if (tiers.gpuReserve != null) {
      gpu.memory().raiseReserve(tiers.gpuReserve);
    }
    GpuBudgets budgets =
        pool.budgets(one -> Math.max(0, one.freeBytes() - reserve(one, tiers)) - batchBytes);
    RamBudget ram = RamBudget.of(recipe, tiers, prefetch + 1);
    placement = PlacementPlanner.plan(recipe, tiers, shared, ram, budgets, resources.traffic());
    files = new OpenFiles(placement, shared, tiers.verifyFiles);
    resident = new ResidentArrays(gpu, recipe.dataset(), shared);
    resident.add(placement.graph());
    PlacementPlan.Cache edges = placement.graphCache();
    Object key = new GraphCacheKey(gpu, recipe.arrays.edges(), edges.size());
    graphCache = shared.get(key, GpuGraphCache.class, () -> new GpuGraphCache(gpu, recipe, edges));
    int threshold = requireNonNullElse(tiers.gpuGraphCacheThreshold, 1);
    sampler =
        new GpuSampler(gpu, capacity, placement, resident, graphCache, threshold, this::retire);
    resident.add(placement.features());
    FeatureCaches caches = placement.caches();
    rowSources = new RowSources(files, resident.pinned(caches), recipe.sharding);
    queue = FetchQueue.open(pool, caches, rowSources, shared, scope);
    fetchContext =
        new FetchContext(gpu, recipe, placement, resident, queue, allocator, this::retire);
    // Sampling is many short kernels in a row, which must not queue behind the long gather.
    boolean overlapped =
        recipe.plan.hops.options.overlapGraphFetch && placement.graphOn() == Placement.PINNED;
    sampling =
        Stream.generate(() -> CudaStreams.stream(gpu, scope, true))
            .limit(overlapped ? 2 : 1)
            .toList();

    // Batches past the default window are held in the reserve, so they get only a little of it.
    int lookahead = resources.lookahead(recipe, placement, reserve(gpu, tiers) / 32);
    int samplers = placement.graphOn() == Placement.CPU ? resources.samplers(recipe) : 0;
    // A slot's sampling follows the consumer's work on its last batch. With one more slot, a lookup
    // need not wait for that, nor hold up the fetches that are queued behind it.
    int spare = caches.servedByHost() || caches.exist() ? 1 : 0;
    depths = new Depths(prefetch, lookahead + Math.max(samplers, spare), lookahead);
    // Each fetch in flight gets a thread, since they mostly wait for the GPU or the disk.
    List<WorkerPool.Role> roles =
        BackendResources.roles(recipe, samplers, caches.servedByHost() ? prefetch + 1 : 0);
    workers =
        roles.isEmpty()
            ? null
            : new WorkerPool<>(roles, role -> new CudaWorker(this, role), files::checkUnchanged);
  }

  /**
   * Places the recipe's arrays for the GPU that the resources name. Call it within {@code
   * resources.shared().atomically}.
   *
   * @throws NoGpuException if that GPU cannot be used at all
   */
  static CudaBackend open(BatchRecipe recipe, BackendResources resources, String reason) {
    GpuPool pool = GpuPool.open(resources);
    Scope scope = new Scope();
    try (Gpu.Entered unused = pool.own().enter()) {
      return scope.orClose(() -> new CudaBackend(pool, recipe, resources, reason, scope));
    }
  }

  /** What automatic placement leaves free for the model. */
  private static long reserve(Gpu gpu, TierOptions options) {
    long card = gpu.totalBytes();
    return requireNonNullElse(
        options.gpuReserve, Math.max(card / 4, Math.min(card / 2, LEAST_RESERVE)));
  }

  /** Frees buffers that a batch has outgrown, now or at the end; see {@link Gpu#hasPeers}. */
  private void retire(Scope outgrown) {
    if (gpu.hasPeers()) {
      synchronized (retired) {
        retired.adopt(outgrown);
      }
    } else {
      outgrown.close();
    }
  }

  /** With two streams in turn, one batch's kernels run while the other's wait for the bus. */
  CUstream nextSamplingStream() {
    return sampling.get((int) (sampled.getAndIncrement() % sampling.size()));
  }

  @Override
  public BatchSlot newSlot() {
    try (Gpu.Entered unused = gpu.enter()) {
      CudaSlot slot = new CudaSlot(this, scope);
      slots.add(slot);
      if (fetchers <= depths.prefetch() && !recipe.features().isEmpty()) {
        FeatureFetcher fetcher = newFetcher();
        fetcher.reserve(sampler.capacity()::rows);
        fetcher.record();
        freeFetchers.push(fetcher);
      }
      return slot;
    }
  }

  private FeatureFetcher newFetcher() {
    fetchers++;
    return new FeatureFetcher(fetchContext, scope);
  }

  FeatureFetcher lendFetcher() {
    return freeFetchers.isEmpty() ? newFetcher() : freeFetchers.remove();
  }

  void takeBack(FeatureFetcher fetcher) {
    freeFetchers.add(fetcher);
  }

  void awaitStreams() {
    streams().forEach(CudaStreams::await);
  }

  private Stream<CUstream> streams() {
    return Stream.concat(sampling.stream(), Stream.of(queue.lookupStream, queue.rowStream));
  }

  @Override
  public Depths depths() {
    return depths;
  }

  @Override
  public PlacementPlan placement() {
    return placement;
  }

  @Override
  public @Nullable CacheWarmup warmup() {
    return placement.caches().exist() && !queue.isWarm() ? queue.warmup : null;
  }

  @Override
  public void copyToHost(long from, long to, long bytes) {
    gpu.run(() -> GpuMemory.download(from, to, bytes));
  }

  @Override
  public long freeGpuMemory(long bytes) {
    return gpu.within(() -> gpu.memory().giveUp(bytes));
  }

  @Override
  public String plan() {
    PlacementPlan now = placement.shrunkTo(queue.gpuCache.slots(), graphCache.capacity() > 0);
    return device + ", " + PlacementText.of(now, recipe.sharding, this::placeOf) + pooling();
  }

  private String pooling() {
    if (queue.unified != null) {
      return ", " + PlacementText.pool(placement, queue.unified.replication());
    }
    return pool.isAlone() && placement.caches().gpu().exists()
        ? ", not pooled for lack of a fast link"
        : "";
  }

  private String placeOf(PlacementPlan.Placed placed) {
    PlacementPlan.Cache inFront =
        placement.graph().contains(placed) ? placement.graphCache() : placement.caches().gpu();
    return resident.holds(placed.array())
        ? resident.placeOf(placed, inFront.exists() && !inFront.automatic())
        : files.placeOf(placed);
  }

  @Override
  public void close() {
    // These waits are added last, so they run before anything is freed. Freeing need not wait for
    // the GPU.
    scope.own(
        gpu.cleanup(
            () -> {
              streams().forEach(JCudaDriver::cuStreamSynchronize);
              slots.forEach(CudaSlot::awaitConsumer);
              // A batch that was never released is in use on the default stream.
              JCudaDriver.cuStreamSynchronize(Driver.stream(0));
            }));
    if (workers != null) {
      scope.onClose(workers::stop);
    }
    scope.close();
  }
}
