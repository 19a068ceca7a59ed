package io.graphfeed.loader.internal.device;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.backend.BackendResources;
import io.graphfeed.loader.internal.batch.Allocators;
import io.graphfeed.loader.internal.cpu.CpuBackend;
import io.graphfeed.loader.internal.cuda.PinFallback;
import io.graphfeed.loader.internal.cuda.driver.NoGpuException;
import io.graphfeed.loader.internal.placement.TierOptions;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.settings.CopyableOptions;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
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
    require(
        !tiers.asksForShards() || !Boolean.FALSE.equals(tiers.sharded),
        "a sharded placement conflicts with turning sharding off");
    require(
        !tiers.asksForShards() || !plan.dataset.isInMemory(),
        "a graph in memory cannot be sharded; save it, and load it from its folder");
    requiredDevice();
  }

  /** The device that the options leave no choice about, or else {@link Device#AUTO}. */
  public Device requiredDevice() {
    Set<Placement> places = EnumSet.of(tiers.graphOn, tiers.featuresOn);
    places.addAll(tiers.featureOn.values());
    if (places.contains(Placement.GPU) || places.contains(Placement.PINNED)) {
      require(
          device != Device.CPU,
          "device cpu conflicts with a graph or features on gpu or pinned, which only the cuda"
              + " device reads");
      return Device.CUDA;
    }
    return device == Device.AUTO && places.contains(Placement.CPU) ? Device.CPU : device;
  }

  /** Opens the CPU or the CUDA back end, as the options and the machine allow. */
  public Backend open(
      BatchRecipe recipe,
      SharedResources.Lease shared,
      Allocators allocators,
      Supplier<List<Long>> traffic) {
    BackendResources resources =
        new BackendResources(
            shared, gpu, tiers.copy(), threads, prefetch, firstGpuBufferBytes, allocators, traffic);
    return shared.atomically(() -> open(recipe, resources));
  }

  private Backend open(BatchRecipe recipe, BackendResources resources) {
    Device required = requiredDevice();
    String reason = device == Device.AUTO ? "the placement needs it" : "as requested";
    if (required == Device.CPU) {
      return new CpuBackend(recipe, resources, reason);
    }
    if (required == Device.CUDA) {
      return PinFallback.open(recipe, resources, reason);
    }
    if (cpuReason != null) {
      return new CpuBackend(recipe, resources, cpuReason);
    }
    try {
      return PinFallback.open(recipe, resources, "a GPU was found");
    } catch (NoGpuException e) {
      return new CpuBackend(recipe, resources, "no usable GPU: " + e.reason());
    }
  }
}
