package io.graphfeed.loader.internal.features;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.disk.DiskArray;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.placement.PlacementPlan.Placed;
import io.graphfeed.loader.internal.placement.PlacementText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The files of a loader's arrays that are mapped or read from disk. The dataset owns them. */
public final class OpenFiles {
  private record Key(List<StoredArray> arrays, Placement on) implements SharedResources.ArraysKey {}

  private final Map<StoredArray, MappedArray> mapped = new LinkedHashMap<>();
  private final Map<StoredArray, DiskArray> onDisk = new LinkedHashMap<>();

  public OpenFiles(PlacementPlan placement, SharedResources.Lease shared, boolean verify) {
    for (Placed placed :
        Stream.concat(placement.graph().stream(), placement.features().stream()).toList()) {
      StoredArray array = placed.array();
      Key key = new Key(List.of(array), placed.on());
      if (placed.on() == Placement.CPU) {
        boolean random = placed.exceedsRam();
        mapped.put(array, shared.get(key, MappedArray.class, () -> array.map(verify, random)));
      } else if (placed.on() == Placement.DISK) {
        onDisk.put(array, shared.get(key, DiskArray.class, () -> DiskArray.open(array, verify)));
      }
    }
  }

  public MappedArray mapped(StoredArray array) {
    return requireNonNull(mapped.get(array));
  }

  DiskArray onDisk(StoredArray array) {
    return requireNonNull(onDisk.get(array));
  }

  /** Throws if a mapped file has changed. It allocates nothing. */
  public void checkUnchanged() {
    mapped.forEach((array, file) -> file.checkUnchanged());
  }

  /** Describes where an array is and, for a file on disk, how it is read. */
  public String placeOf(Placed placed) {
    String place = PlacementText.place(placed, placed.on());
    if (placed.on() != Placement.DISK) {
      return place;
    }
    return place
        + (onDisk(placed.array()).direct() ? " with direct I/O" : " through the page cache");
  }
}
