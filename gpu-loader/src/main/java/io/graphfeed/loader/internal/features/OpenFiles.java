package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.disk.DiskArray;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.backend.BackendResources;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.placement.PlacementText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A layout's arrays that are mapped or on disk. The dataset owns them. */
public final class OpenFiles {
  private record Key(List<StoredArray> arrays, Placement on) implements SharedResources.ArraysKey {}

  private final List<MappedArray> mapped = new ArrayList<>();
  private final List<RamCache.File> onDisk = new ArrayList<>();

  public OpenFiles(PlacementPlan layout, BackendResources resources) {
    Stream.concat(layout.graph().stream(), layout.features().stream())
        .forEach(placed -> open(placed, resources));
  }

  private void open(PlacementPlan.Placed placed, BackendResources resources) {
    StoredArray array = placed.array();
    Key key = new Key(List.of(array), placed.on());
    boolean verify = resources.tiers().verifyFiles;
    if (placed.on() == Placement.CPU) {
      mapped.add(
          resources
              .shared()
              .get(key, MappedArray.class, () -> array.map(verify, placed.exceedsRam())));
    } else if (placed.on() == Placement.DISK) {
      DiskArray file =
          resources.shared().get(key, DiskArray.class, () -> DiskArray.open(array, verify));
      onDisk.add(new RamCache.File(file, placed.group()));
    }
  }

  /** Allocates nothing. */
  public MappedArray mapped(StoredArray array) {
    for (int i = 0; i < mapped.size(); i++) {
      if (mapped.get(i).stored() == array) {
        return mapped.get(i);
      }
    }
    throw new IllegalArgumentException("not mapped: " + array);
  }

  /** Copies a mapped array's rows to consecutive ones, and throws if its file has changed. */
  public void gather(StoredArray array, RowList rows, RowGather gather, long target) {
    MappedArray file = mapped(array);
    file.checkUnchanged();
    gather.copy(
        file.address(), array.rowBytes(), rows.address(), rows.wide(), rows.count(), target);
    file.checkUnchanged();
  }

  /** The same, converting each row. */
  public void gather(
      StoredArray array, RowList rows, RowGather gather, FloatCast cast, long target) {
    MappedArray file = mapped(array);
    file.checkUnchanged();
    gather.convert(file.address(), array.rowBytes(), rows, cast, target);
    file.checkUnchanged();
  }

  public DiskArray onDisk(StoredArray array) {
    return onDisk.stream()
        .map(RamCache.File::array)
        .filter(file -> file.stored() == array)
        .findAny()
        .orElseThrow();
  }

  /** The features on disk, in the recipe's order. */
  public List<RamCache.File> onDisk() {
    return onDisk;
  }

  public void checkUnchanged() {
    for (int i = 0; i < mapped.size(); i++) {
      mapped.get(i).checkUnchanged();
    }
  }

  /** In the words of {@link PlacementText#place}, and for a file on disk how it is read. */
  public String placeOf(PlacementPlan.Placed placed) {
    String place = PlacementText.place(placed, placed.on());
    if (placed.on() != Placement.DISK) {
      return place;
    }
    return place
        + (onDisk(placed.array()).direct() ? " with direct I/O" : " through the page cache");
  }
}
