package io.graphfeed.loader.internal.place;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.SharedResources;
import java.util.List;

/**
 * What a GPU's driver has refused to pin. It is kept with the dataset, and automatic placement does
 * not ask for it again.
 */
public record Unpinnable(int gpu, List<StoredArray> arrays)
    implements SharedResources.ArraysKey, AutoCloseable {
  public static Unpinnable array(int gpu, StoredArray array) {
    return new Unpinnable(gpu, List.of(array));
  }

  public static Unpinnable ramCache(int gpu) {
    return new Unpinnable(gpu, List.of());
  }

  /** Returns false if it was known already. */
  public boolean addTo(SharedResources.Lease shared) {
    boolean known = shared.exists(this);
    shared.get(this, Unpinnable.class, () -> this);
    return !known;
  }

  @Override
  public void close() {}
}
