package io.graphfeed.loader.internal.placement;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.SharedMemory;

/** Which pinned arrays a host holds once, however many GPUs and processes read them. */
public final class SharedPinning {
  // A host has only a few thousand shared segments.
  private static final long SMALLEST_BYTES = 1 << 20;

  private SharedPinning() {}

  /** A file of the user's can change under one name, and a derived one is its process's alone. */
  public static boolean appliesTo(StoredArray array, GraphDataset dataset) {
    return array.bytes() >= SMALLEST_BYTES
        && !array.isTemporary()
        && array.file().startsWith(dataset.directory())
        && SharedMemory.canHold(array.bytes());
  }
}
