package io.graphfeed.loader.internal.cuda.cache;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.placement.PlacementText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A loader's arrays that are in GPU or pinned memory. The dataset owns the copies. */
public final class ResidentArrays {
  private record Key(Gpu gpu, List<StoredArray> arrays, Placement on)
      implements SharedResources.ArraysKey {}

  private final Gpu gpu;
  private final GraphDataset dataset;
  private final SharedResources.Lease shared;
  private final Map<StoredArray, ResidentArray> copies = new HashMap<>();

  public ResidentArrays(Gpu gpu, GraphDataset dataset, SharedResources.Lease shared) {
    this.dataset = dataset;
    this.gpu = gpu;
    this.shared = shared;
  }

  public void add(List<PlacementPlan.Placed> arrays) {
    for (PlacementPlan.Placed placed : arrays) {
      if (placed.on() == Placement.GPU || placed.on() == Placement.PINNED) {
        copies.put(placed.array(), copy(placed));
      }
    }
  }

  private ResidentArray copy(PlacementPlan.Placed placed) {
    boolean pinned = placed.on() == Placement.PINNED;
    ResidentArray copy =
        shared.get(
            new Key(gpu, List.of(placed.array()), placed.on()),
            ResidentArray.class,
            () -> new ResidentArray(gpu, dataset, placed.array(), pinned, placed.automatic()));
    if (!pinned && !placed.automatic()) {
      copy.keepOnDevice();
    }
    return copy;
  }

  /** The host's address of each of these features that is pinned. */
  public Map<StoredArray, Long> pinned(FeatureCaches plan) {
    return plan.features(feature -> !feature.servedByHost()).stream()
        .map(HostFeature::array)
        .collect(Collectors.toMap(array -> array, array -> of(array).hostAddress(), (a, b) -> a));
  }

  public boolean holds(StoredArray array) {
    return copies.containsKey(array);
  }

  public GpuMemory of(StoredArray array) {
    return requireNonNull(copies.get(array)).memory();
  }

  /** Says where an array is. If {@code cached}, a cache that the user asked for keeps it pinned. */
  public String placeOf(PlacementPlan.Placed placed, boolean cached) {
    boolean pinned = of(placed.array()).isPinned();
    return PlacementText.place(placed, pinned ? Placement.PINNED : Placement.GPU)
        + (pinned && placed.automatic() && !cached ? " for lack of room on the GPU" : "");
  }
}
