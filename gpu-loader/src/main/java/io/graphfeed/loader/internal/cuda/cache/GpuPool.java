package io.graphfeed.loader.internal.cuda.cache;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;
import static java.util.Objects.requireNonNullElse;
import static jcuda.driver.CUdevice_P2PAttribute.CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED;
import static jcuda.driver.CUdevice_P2PAttribute.CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.internal.backend.BackendResources;
import io.graphfeed.loader.internal.cache.unified.GpuCliques;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.NoGpuException;
import io.graphfeed.loader.internal.placement.GpuBudgets;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import jcuda.driver.JCudaDriver;

/**
 * A loader's GPU, and all those that it pools its cache with, since they read each other fast.
 *
 * @param isAlone the process has other GPUs, but none of them qualifies
 */
public record GpuPool(
    Gpu own, List<Integer> ordinals, List<Gpu> gpus, double peerSpeedup, boolean isAlone) {
  // NVLink has 6 to 18 times the bandwidth of PCIe to the host. A peer on PCIe gains nothing.
  private static final double NVLINK_SPEEDUP = 8;

  private record GpuKey(int ordinal) {}

  /** The loader's lease closes the GPUs. */
  public static GpuPool open(BackendResources resources) {
    IntFunction<Gpu> open =
        ordinal -> resources.shared().get(new GpuKey(ordinal), Gpu.class, () -> Gpu.open(ordinal));
    Gpu own = open.apply(resources.gpu());
    try {
      return withPeers(own, open, resources);
    } catch (NoGpuException e) {
      // Its own GPU works, so the loader must not turn to the CPU.
      throw new GraphFeedException(
          "GPU %d cannot pool its cache: %s".formatted(resources.gpu(), e.reason()), e);
    }
  }

  private static GpuPool withPeers(Gpu own, IntFunction<Gpu> open, BackendResources resources) {
    Double stated = resources.tiers().peerSpeedup;
    double speedup = requireNonNullElse(stated, NVLINK_SPEEDUP);
    // Only NVLink has atomic operations between GPUs.
    int needed =
        stated != null
            ? CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED
            : CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED;
    List<Integer> ordinals =
        GpuCliques.of(
            resources.gpu(),
            resources.tiers().gpus,
            (from, to) ->
                speedup > 1
                    && linkHas(CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, from, to)
                    && linkHas(needed, from, to));
    return new GpuPool(
        own,
        ordinals,
        ordinals.stream().map(open::apply).toList(),
        speedup,
        ordinals.size() == 1 && resources.tiers().gpus.size() > 1);
  }

  private static boolean linkHas(int attribute, int from, int to) {
    int[] value = new int[1];
    check(
        JCudaDriver.cuDeviceGetP2PAttribute(value, attribute, Gpu.device(from), Gpu.device(to)),
        "cuDeviceGetP2PAttribute");
    return value[0] != 0;
  }

  public int ownIndex() {
    return gpus.indexOf(own);
  }

  public GpuBudgets budgets(ToLongFunction<Gpu> room) {
    return new GpuBudgets(
        ordinals, gpus.stream().map(gpu -> gpu.within(() -> room.applyAsLong(gpu))).toList());
  }
}
