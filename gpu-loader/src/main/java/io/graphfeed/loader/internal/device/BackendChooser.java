package io.graphfeed.loader.internal.device;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.loader.Device;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.backend.BackendResources;
import io.graphfeed.loader.internal.cpu.CpuBackend;
import io.graphfeed.loader.internal.cuda.PinFallback;
import io.graphfeed.loader.internal.cuda.driver.NoGpuException;
import io.graphfeed.loader.internal.placement.TierOptions;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Opens the CPU or the CUDA back end, as the options and the machine allow, and says why. */
public final class BackendChooser {
  private BackendChooser() {}

  static Backend open(
      Device device, @Nullable String cpuReason, BatchRecipe recipe, BackendResources resources) {
    Device required = required(device, resources.tiers());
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

  /** The device that the options leave no choice about, or else {@link Device#AUTO}. */
  public static Device required(Device device, TierOptions tiers) {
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
}
