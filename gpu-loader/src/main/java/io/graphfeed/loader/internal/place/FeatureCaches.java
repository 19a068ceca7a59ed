package io.graphfeed.loader.internal.place;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cache.Policy;
import io.graphfeed.loader.internal.place.Layout.Cache;
import java.util.List;

/**
 * The caches in front of some features. They are made and shared together, with this as their key.
 *
 * @param arrays the features that are not in GPU memory, each with its entry in {@code places}
 * @param gpu in front of them all
 * @param ram in front of those on disk
 */
public record FeatureCaches(
    int device,
    List<StoredArray> arrays,
    List<Placement> places,
    Cache gpu,
    Cache ram,
    CachePolicy ramPolicy) {

  public boolean exist() {
    return gpu.exists() || ram.exists();
  }

  public boolean ramLooksAhead() {
    return ram.exists() && ramPolicy == CachePolicy.LOOKAHEAD;
  }

  public boolean lookAhead() {
    return gpu.exists() || ramLooksAhead();
  }

  FeatureCaches withGpuRows(long rows) {
    Cache shrunk = new Cache(rows, bytes(arrays, rows), gpu.automatic());
    return new FeatureCaches(device, arrays, places, shrunk, ram, ramPolicy);
  }

  static long bytes(List<StoredArray> behind, long slots) {
    return slots == 0 ? 0 : behind.get(0).rows() * Policy.BYTES_PER_ROW + slots * slotBytes(behind);
  }

  static long slotBytes(List<StoredArray> behind) {
    return Policy.BYTES_PER_SLOT + behind.stream().mapToLong(StoredArray::rowBytes).sum();
  }
}
