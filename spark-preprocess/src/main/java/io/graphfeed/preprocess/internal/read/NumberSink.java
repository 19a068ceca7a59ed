package io.graphfeed.preprocess.internal.read;

import org.jspecify.annotations.Nullable;

/** Takes feature values. Each call returns null, or the end of a sentence about a refused value. */
public interface NumberSink {
  String MISSING = "is missing";

  @Nullable String acceptInteger(long value);

  @Nullable String acceptReal(double value);

  /** Takes a number as text. {@code point} is the decimal mark that the reader expects. */
  default @Nullable String acceptText(byte[] text, int start, int end, char point) {
    return NumberParser.parsePlain(text, start, end, point, this);
  }

  /** Takes a number from between brackets. Programs write those, always with a decimal point. */
  default @Nullable String acceptElement(byte[] text, int start, int end) {
    return NumberParser.parsePlain(text, start, end, '.', this);
  }

  default boolean isNullMarker(byte[] text, int start, int end) {
    return false;
  }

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
