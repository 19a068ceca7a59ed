package io.graphfeed.preprocess.internal.read;

import org.jspecify.annotations.Nullable;

/** Receives a row's numbers. Each call returns null, or why it refuses the value: "is missing". */
public interface NumberSink {
  String MISSING = "is missing";

  @Nullable String acceptReal(double value);

  /** A sink that must not round large integers overrides this. */
  default @Nullable String acceptInteger(long value) {
    return acceptReal((double) value);
  }

  /** Takes a number as text. {@code point} is the decimal mark that the reader expects. */
  default @Nullable String acceptText(byte[] text, int start, int end, char point) {
    return NumberParser.parse(text, start, end, point, this);
  }

  /** Takes a number from between brackets. Programs write those, always with a decimal point. */
  default @Nullable String acceptElement(byte[] text, int start, int end) {
    return NumberParser.parse(text, start, end, '.', this);
  }

  default boolean isNullMarker(byte[] text, int start, int end) {
    return false;
  }

  default @Nullable String acceptMissing() {
    return MISSING;
  }

  /** A whole array is missing, so its length is unknown. */
  default @Nullable String acceptMissingArray() {
    return acceptMissing();
  }

  /** Takes all of the values, or none and returns false: they are then passed one by one. */
  default boolean acceptFloats(float[] values, int count) {
    return false;
  }
}
