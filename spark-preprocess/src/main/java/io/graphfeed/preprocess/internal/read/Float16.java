package io.graphfeed.preprocess.internal.read;

/** Decodes half-precision floats, which Java 17 cannot. */
public final class Float16 {
  private Float16() {}

  public static float toFloat(short half) {
    int magnitude = (half & 0x7FFF) << 13;
    // Scaling moves the exponent's bias, and makes subnormal values normal.
    float value =
        (half & 0x7C00) == 0x7C00
            ? Float.intBitsToFloat(magnitude | 0x7F800000)
            : Float.intBitsToFloat(magnitude) * 0x1p112f;
    return half < 0 ? -value : value;
  }
}
