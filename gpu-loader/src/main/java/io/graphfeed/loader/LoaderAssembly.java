package io.graphfeed.loader;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.batch.Allocators;
import io.graphfeed.loader.internal.cache.CacheWarmup;
import io.graphfeed.loader.internal.device.DeviceOptions;
import io.graphfeed.loader.internal.epoch.EpochSchedule;
import io.graphfeed.loader.internal.epoch.Presampler;
import io.graphfeed.loader.internal.ids.OriginalIds;
import io.graphfeed.loader.internal.placement.IgnoredOptions;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.SamplingArrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Opens a loader's parts in order, and closes them again if one fails. */
final class LoaderAssembly {
  private LoaderAssembly() {}

  static Loader build(
      GraphDataset dataset, BatchOptions batches, DeviceOptions run, Allocators allocators) {
    Scope scope = new Scope();
    return scope.orClose(() -> build(dataset, batches, run, allocators, scope));
  }

  private static Loader build(
      GraphDataset dataset,
      BatchOptions batches,
      DeviceOptions run,
      Allocators allocators,
      Scope scope) {
    BatchPlan plan = batches.plan(dataset, scope);
    run.check(plan);
    SharedResources.Lease shared = scope.own(dataset.resources().lease());
    BatchRecipe recipe = new BatchRecipe(plan, SamplingArrays.open(plan, shared, scope));
    EpochSchedule schedule = batches.schedule(plan);
    OriginalIds ids = OriginalIds.of(dataset, shared);
    Backend backend = scope.own(run.open(recipe, shared, allocators));
    Pipeline pipeline = scope.own(new Pipeline(backend, recipe, ids, schedule, run.retainLimit));
    CacheWarmup warmup = backend.warmup();
    if (warmup != null && schedule.size() > 0) {
      Presampler presampler =
          new Presampler(backend, recipe, schedule.wholeEpoch(), schedule.totalSize());
      warmup.runOnce(() -> presampler.count(pipeline.idleSlots(), run.tiers.prewarm));
    }
    Map<String, String> ignored =
        new LinkedHashMap<>(
            IgnoredOptions.of(run.tiers, plan.hops.options, backend.placement(), backend.onGpu()));
    if (batches.cast != null
        && recipe.features().stream().noneMatch(array -> array.dtype().isFloatingPoint())) {
      ignored.put("cast", "no floating-point feature is fetched");
    }
    shared.keep();
    return new Loader(
        plan, backend, schedule, pipeline, Collections.unmodifiableMap(ignored), scope);
  }
}
