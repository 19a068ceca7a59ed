package io.graphfeed.loader.internal.cpu;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.HostAllocator;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.backend.BackendResources;
import io.graphfeed.loader.internal.backend.WorkerPool;
import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.cache.CacheWarmup;
import io.graphfeed.loader.internal.cpu.sample.HostSampler;
import io.graphfeed.loader.internal.cpu.sample.SampledEdgeTimes;
import io.graphfeed.loader.internal.features.FloatCast;
import io.graphfeed.loader.internal.features.OpenFiles;
import io.graphfeed.loader.internal.features.RowSources;
import io.graphfeed.loader.internal.features.SharedRamCache;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.GpuBudgets;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.placement.PlacementPlanner;
import io.graphfeed.loader.internal.placement.PlacementText;
import io.graphfeed.loader.internal.placement.RamBudget;
import io.graphfeed.loader.internal.placement.TierOptions;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes batches in off-heap memory, on worker threads. */
public final class CpuBackend implements Backend {
  final BatchRecipe recipe;
  final HostAllocator allocator;
  final WorkerPool<CpuSlot> workers;

  private final PlacementPlan placement;
  private final @Nullable SharedRamCache cache;
  private final Depths depths;
  private final OpenFiles files;
  private final String device;
  private final ArrayDeque<FetchBuffers> freeBuffers = new ArrayDeque<>();
  private final Scope scope = new Scope();

  /** Call it within {@code resources.shared().atomically}. */
  public CpuBackend(BatchRecipe recipe, BackendResources resources, String reason) {
    int threads = resources.threadsOrDefault();
    int prefetch =
        requireNonNullElse(resources.prefetch(), threads + resources.remoteWindow(recipe));
    this.recipe = recipe;
    allocator = resources.allocators().host();
    TierOptions tiers = resources.tiers();
    RamBudget ram = RamBudget.of(recipe, tiers, prefetch + 1);
    placement =
        PlacementPlanner.plan(
            recipe, tiers, resources.shared(), ram, GpuBudgets.NONE, resources.traffic());
    int samplers = resources.samplers(recipe);
    int lookahead = resources.lookahead(recipe, placement, Long.MAX_VALUE);
    depths = new Depths(prefetch, lookahead + samplers - threads, lookahead);
    files = new OpenFiles(placement, resources.shared(), tiers.verifyFiles);
    RowSources sources = new RowSources(files, Map.of(), recipe.sharding);
    FeatureCaches caches = placement.caches();
    cache = caches.ram().exists() ? shareCache(caches, sources, resources.shared()) : null;
    device = "cpu (%s), %d thread%s".formatted(reason, threads, threads == 1 ? "" : "s");
    Map<DType, FloatCast> casts = casts(recipe);
    StoredArray sampled = SampledEdgeTimes.feature(recipe);
    var gathered = caches.features().stream().filter(one -> !one.array().equals(sampled)).toList();
    Function<WorkerPool.Role, WorkerPool.Worker<CpuSlot>> worker =
        role ->
            new CpuWorker(
                recipe,
                placement,
                role.samples() ? new HostSampler(recipe, files) : null,
                sources.open(role.fetches() ? gathered : List.of(), cache, casts));
    int fetchers = recipe.sharding.ofFeatures() == null ? 0 : prefetch + 1;
    workers =
        new WorkerPool<>(
            BackendResources.roles(recipe, samplers, fetchers), worker, files::checkUnchanged);
  }

  /** Features of one stored type share a cast, and so its table. */
  private static Map<DType, FloatCast> casts(BatchRecipe recipe) {
    Map<DType, FloatCast> casts = new EnumMap<>(DType.class);
    for (StoredArray array : recipe.features()) {
      DType target = recipe.plan.dtypeOf(array);
      if (target != array.dtype()) {
        casts.computeIfAbsent(array.dtype(), stored -> new FloatCast(stored, target));
      }
    }
    return casts;
  }

  private static SharedRamCache shareCache(
      FeatureCaches plan, RowSources sources, SharedResources.Lease shared) {
    Supplier<SharedRamCache> create = () -> new SharedRamCache(plan, sources);
    Object key = plan.key(SharedRamCache.class);
    return shared.get(key, SharedRamCache.class, create, one -> one.failed());
  }

  @Override
  public BatchSlot newSlot() {
    return scope.own(new CpuSlot(this));
  }

  FetchBuffers lendBuffers() {
    return freeBuffers.isEmpty()
        ? scope.own(new FetchBuffers(recipe.features().size(), allocator))
        : freeBuffers.pop();
  }

  void takeBack(FetchBuffers buffers) {
    buffers.forgetConverted();
    freeBuffers.push(buffers);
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
    return cache == null ? null : cache.warmup;
  }

  @Override
  public void copyToHost(long from, long to, long bytes) {
    Memory.copy(from, to, bytes);
  }

  @Override
  public String plan() {
    return device + ", " + PlacementText.of(placement, recipe.sharding, files::placeOf);
  }

  @Override
  public void close() {
    workers.stop();
    scope.close();
  }
}
