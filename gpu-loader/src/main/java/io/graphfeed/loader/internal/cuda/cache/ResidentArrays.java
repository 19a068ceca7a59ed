package io.graphfeed.loader.internal.cuda.cache;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.placement.PlacementText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A layout's arrays that are in GPU or pinned memory. The dataset owns the copies. */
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

  public boolean holds(StoredArray array) {
    return copies.containsKey(array);
  }

  public GpuMemory of(StoredArray array) {
    return requireNonNull(copies.get(array)).memory();
  }

  /** {@code cached} says that a cache of a stated size is the reason to stay off the GPU. */
  public String placeOf(PlacementPlan.Placed placed, boolean cached) {
    boolean pinned = of(placed.array()).isPinned();
    return PlacementText.place(placed, pinned ? Placement.PINNED : Placement.GPU)
        + (pinned && placed.automatic() && !cached ? " for lack of room on the GPU" : "");
  }
}
