package io.graphfeed.loader.internal.cpu;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.HostAllocator;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.backend.BackendResources;
import io.graphfeed.loader.internal.backend.WorkerPool;
import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.cache.CacheWarmup;
import io.graphfeed.loader.internal.features.FloatCast;
import io.graphfeed.loader.internal.features.OpenFiles;
import io.graphfeed.loader.internal.features.SharedRamCache;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.placement.PlacementPlanner;
import io.graphfeed.loader.internal.placement.PlacementText;
import io.graphfeed.loader.internal.placement.RamBudget;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes batches in off-heap memory, on worker threads. */
public final class CpuBackend implements Backend {
  final BatchRecipe recipe;
  final HostAllocator allocator;
  final WorkerPool<CpuSlot> workers;

  private final PlacementPlan layout;
  private final @Nullable SharedRamCache cache;
  private final Depths depths;
  private final OpenFiles files;
  private final String device;
  private final ArrayDeque<HostBuffer[]> freeFeatureBuffers = new ArrayDeque<>();
  private final Scope scope = new Scope();

  /** Call it within {@code resources.shared().atomically}. */
  public CpuBackend(BatchRecipe recipe, BackendResources resources, String reason) {
    int threads = resources.threadsOrDefault();
    int prefetch = requireNonNullElse(resources.prefetch(), threads);
    this.recipe = recipe;
    allocator = resources.allocators().host();
    layout =
        PlacementPlanner.forCpu(
            recipe,
            resources.tiers(),
            resources.shared(),
            RamBudget.of(recipe, resources.tiers(), prefetch + 1));
    depths = new Depths(prefetch, resources.lookahead(layout), resources.lookahead(layout));
    files = new OpenFiles(layout, resources);
    cache = layout.caches().ram().exists() ? shareCache(resources) : null;
    device = "cpu (%s), %d thread%s".formatted(reason, threads, threads == 1 ? "" : "s");
    List<Optional<FloatCast>> casts = casts(recipe);
    workers =
        new WorkerPool<>(
            threads,
            () -> new CpuWorker(recipe, layout, files, casts, cache),
            files::checkUnchanged);
  }

  /** By feature. Those of one stored type share a conversion, and so its table. */
  private static List<Optional<FloatCast>> casts(BatchRecipe recipe) {
    Map<DType, FloatCast> bySource = new EnumMap<>(DType.class);
    for (StoredArray array : recipe.features()) {
      DType target = recipe.plan.dtypeOf(array);
      if (target != array.dtype()) {
        bySource.computeIfAbsent(array.dtype(), source -> new FloatCast(source, target));
      }
    }
    return recipe.features().stream()
        .map(array -> Optional.ofNullable(bySource.get(array.dtype())))
        .toList();
  }

  private SharedRamCache shareCache(BackendResources resources) {
    FeatureCaches key = layout.caches();
    return resources
        .shared()
        .get(
            key.key(SharedRamCache.class),
            SharedRamCache.class,
            () -> new SharedRamCache(files.onDisk(), key),
            shared -> shared.turns.failed());
  }

  @Override
  public BatchSlot newSlot() {
    return scope.own(new CpuSlot(this));
  }

  HostBuffer[] lendFeatureBuffers() {
    return freeFeatureBuffers.isEmpty()
        ? recipe.features().stream()
            .map(feature -> scope.own(new HostBuffer(0, allocator)))
            .toArray(HostBuffer[]::new)
        : freeFeatureBuffers.pop();
  }

  void takeBack(HostBuffer[] featureBuffers) {
    freeFeatureBuffers.push(featureBuffers);
  }

  @Override
  public Depths depths() {
    return depths;
  }

  @Override
  public PlacementPlan layout() {
    return layout;
  }

  @Override
  public @Nullable CacheWarmup warmup() {
    return cache == null ? null : cache.warmup;
  }

  @Override
  public boolean onGpu() {
    return false;
  }

  @Override
  public void copyToHost(long from, long to, long bytes) {
    Memory.copy(from, to, bytes);
  }

  @Override
  public String plan() {
    return device + ", " + PlacementText.of(layout, files::placeOf);
  }

  @Override
  public void close() {
    workers.stop();
    scope.close();
  }
}
