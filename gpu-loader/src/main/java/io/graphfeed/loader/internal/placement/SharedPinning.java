package io.graphfeed.loader.internal.placement;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.SharedMemory;

/**
 * Decides which pinned arrays a host holds only once, however many GPUs and processes read them.
 */
public final class SharedPinning {
  // A host has only a few thousand shared segments.
  private static final long SMALLEST_BYTES = 1 << 20;

  private SharedPinning() {}

  /** Only the dataset's own files do: a user's may change, and a derived one is private. */
  public static boolean appliesTo(StoredArray array, GraphDataset dataset) {
    return array.bytes() >= SMALLEST_BYTES
        && !array.isTemporary()
        && array.file().startsWith(dataset.directory())
        && SharedMemory.canHold(array.bytes());
  }
}
