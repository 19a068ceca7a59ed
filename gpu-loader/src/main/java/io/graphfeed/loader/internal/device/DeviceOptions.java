package io.graphfeed.loader.internal.device;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.backend.BackendResources;
import io.graphfeed.loader.internal.batch.Allocators;
import io.graphfeed.loader.internal.placement.TierOptions;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.settings.CopyableOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that decide where batches are made, and with what. None changes a batch. */
public final class DeviceOptions extends CopyableOptions<DeviceOptions> {
  private static final long serialVersionUID = 1;

  public Device device = Device.AUTO;
  public @Nullable String cpuReason;
  public int gpu;
  public TierOptions tiers = new TierOptions();
  public @Nullable Integer threads;
  public @Nullable Integer prefetch;
  public int retainLimit = 16;
  public long firstGpuBufferBytes = 256 << 20;

  @Override
  public DeviceOptions copy() {
    DeviceOptions copy = super.copy();
    copy.tiers = tiers.copy();
    return copy;
  }

  /** Touches no device. */
  public void check(BatchPlan plan) {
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
    BackendChooser.required(device, tiers);
  }

  public Backend open(BatchRecipe recipe, SharedResources.Lease shared, Allocators allocators) {
    BackendResources resources =
        new BackendResources(
            shared, gpu, tiers.copy(), threads, prefetch, firstGpuBufferBytes, allocators);
    return shared.atomically(() -> BackendChooser.open(device, cpuReason, recipe, resources));
  }
}
