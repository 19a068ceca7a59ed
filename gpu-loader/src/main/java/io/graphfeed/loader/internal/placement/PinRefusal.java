package io.graphfeed.loader.internal.placement;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import java.util.List;

/**
 * What a GPU's driver has refused to pin. It is kept with the dataset, and automatic placement does
 * not ask for it again.
 */
public record PinRefusal(int gpu, List<StoredArray> arrays)
    implements SharedResources.ArraysKey, AutoCloseable {
  public static PinRefusal array(int gpu, StoredArray array) {
    return new PinRefusal(gpu, List.of(array));
  }

  public static PinRefusal ramCache(int gpu) {
    return new PinRefusal(gpu, List.of());
  }

  /** Returns false if it was known already. */
  public boolean addTo(SharedResources.Lease shared) {
    boolean known = shared.exists(this);
    shared.get(this, PinRefusal.class, () -> this);
    return !known;
  }

  @Override
  public void close() {}
}
