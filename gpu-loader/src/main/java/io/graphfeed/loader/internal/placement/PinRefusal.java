package io.graphfeed.loader.internal.placement;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import java.util.List;

/**
 * Records that a GPU's driver refused to pin an array or the RAM cache. It is kept with the
 * dataset, so that automatic placement does not try again.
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
