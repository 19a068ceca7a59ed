package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.SharedResources;
import io.graphfeed.loader.internal.Allocators;
import io.graphfeed.loader.internal.Backend;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.Options;
import io.graphfeed.loader.internal.Resources;
import io.graphfeed.loader.internal.place.TierOptions;
import io.graphfeed.loader.internal.recipe.BatchPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that decide where batches are made, and with what. None changes a batch. */
final class DeviceOptions extends Options<DeviceOptions> {
  private static final long serialVersionUID = 1;

  Device device = Device.AUTO;
  @Nullable String cpuReason;
  int gpu;
  TierOptions tiers = new TierOptions();
  @Nullable Integer threads;
  @Nullable Integer prefetch;
  int retainLimit = 16;
  long firstGpuBufferBytes = 256 << 20;

  @Override
  public DeviceOptions copy() {
    DeviceOptions copy = super.copy();
    copy.tiers = tiers.copy();
    return copy;
  }

  /** Touches no device. */
  void check(BatchPlan plan) {
    List<String> fetched =
        plan.namedGroups.stream().flatMap(group -> group.names().stream()).toList();
    for (String name : tiers.featureOn.keySet()) {
      require(
          fetched.contains(name), "'%s' has a placement, but the loader fetches %s", name, fetched);
    }
    require(
        tiers.gpus.isEmpty() || tiers.gpus.contains(gpu),
        "the loader's GPU is %d, which is not one of %s",
        gpu,
        tiers.gpus);
    Backends.required(device, tiers);
  }

  Backend open(BatchRecipe recipe, SharedResources.Lease shared, Allocators allocators) {
    Resources resources =
        new Resources(
            shared, gpu, tiers.copy(), threads, prefetch, firstGpuBufferBytes, allocators);
    return shared.atomically(() -> Backends.open(device, cpuReason, recipe, resources));
  }
}
