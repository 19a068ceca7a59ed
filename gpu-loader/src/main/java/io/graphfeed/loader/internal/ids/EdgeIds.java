package io.graphfeed.loader.internal.ids;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.format.EdgeIdFeature;
import java.util.Optional;

/** Reads the feature that holds an edge type's original ids. */
public final class EdgeIds {
  private EdgeIds() {}

  /** Empty if the type's table named no id column. */
  public static Optional<StoredArray> stored(GraphDataset dataset, String edgeType) {
    return Optional.ofNullable(dataset.edgeFeatures(edgeType).get(EdgeIdFeature.NAME))
        .filter(array -> EdgeIdFeature.fits(array.dtype(), array.rowBytes()));
  }

  public static boolean areIntegers(StoredArray ids) {
    return ids.dtype() == DType.INT64;
  }

  /** One edge's id, where they are text. */
  public static String text(MappedArray ids, long edge) {
    long start = edge * ids.stored().rowBytes();
    long end = start + ids.stored().rowBytes();
    while (end > start && ids.getLong(end - 1) == 0) {
      end--;
    }
    return NodeIds.decode(ids.address(), start, end);
  }
}
