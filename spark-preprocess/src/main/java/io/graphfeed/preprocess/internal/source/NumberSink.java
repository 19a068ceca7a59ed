package io.graphfeed.preprocess.internal.source;

import org.jspecify.annotations.Nullable;

/** Takes feature values. Each call returns null, or the end of a sentence about a refused value. */
public interface NumberSink {
  String MISSING = "is missing";

  @Nullable String acceptInteger(long value);

  @Nullable String acceptReal(double value);

  default @Nullable String acceptMissing() {
    return MISSING;
  }

  /** A whole array is missing, so its length is unknown. */
  default @Nullable String acceptMissingArray() {
    return MISSING;
  }

  /** Takes all of the values, or none and returns false: they are then passed one by one. */
  default boolean acceptFloats(float[] values, int count) {
    return false;
  }
}
