package io.graphfeed.dataset.internal.format;

import io.graphfeed.dataset.DType;

/**
 * The edge feature that holds the ids from the user's table. A row is one int64, or the uint8 bytes
 * of UTF-8 text with zeros after them.
 */
public final class EdgeIdFeature {
  public static final String NAME = "original_id";

  private EdgeIdFeature() {}

  /** A user's own feature of this name may have any other layout. */
  public static boolean fits(DType dtype, long rowBytes) {
    return dtype == DType.UINT8 || (dtype == DType.INT64 && rowBytes == Long.BYTES);
  }
}
