package io.graphfeed.dataset.internal.memory;

import io.graphfeed.dataset.DType;

/** Rounds numbers to float16 or bfloat16. A double is rounded once, to nearest even. */
public enum HalfFloat {
  FLOAT16(10),
  BFLOAT16(7);

  private static final int SIGN = 0x8000;
  private static final int FLOAT_FRACTION_BITS = 23;
  private static final int DOUBLE_FRACTION_BITS = 52;

  private final int fractionBits;
  private final int minExponent;
  private final int infinity;

  HalfFloat(int fractionBits) {
    this.fractionBits = fractionBits;
    this.minExponent = 2 - (1 << (14 - fractionBits));
    this.infinity = SIGN - (1 << fractionBits);
  }

  public static HalfFloat of(DType dtype) {
    return dtype == DType.FLOAT16 ? FLOAT16 : BFLOAT16;
  }

  public int largestIndex() {
    return 2 << fractionBits;
  }

  /** The nearest value's bits, which are an infinity's if it is too large. */
  public int round(double value) {
    if (Double.isNaN(value)) {
      return infinity | (1 << (fractionBits - 1));
    }
    long bits = Double.doubleToRawLongBits(value);
    int sign = bits < 0 ? SIGN : 0;
    int exponent = Math.getExponent(value);
    int dropped = DOUBLE_FRACTION_BITS - fractionBits + Math.max(0, minExponent - exponent);
    if (dropped > DOUBLE_FRACTION_BITS + 1) {
      return sign;
    }
    long one = 1L << DOUBLE_FRACTION_BITS;
    long significand = (bits & (one - 1)) | one;
    long odd = (significand >>> dropped) & 1;
    long kept = (significand + (1L << (dropped - 1)) - 1 + odd) >>> dropped;
    // The leading one, and any carry out of the fraction, add to the exponent.
    long magnitude = ((long) Math.max(0, exponent - minExponent) << fractionBits) + kept;
    return sign | (int) Math.min(magnitude, infinity);
  }

  /** As {@link #round}, with a short cut for results that are normal numbers. */
  public int roundFloat(float value) {
    int bits = Float.floatToRawIntBits(value);
    int dropped = FLOAT_FRACTION_BITS - fractionBits;
    int rebiased =
        (bits & Integer.MAX_VALUE) - ((minExponent - Float.MIN_EXPONENT) << FLOAT_FRACTION_BITS);
    int kept = (rebiased + (1 << (dropped - 1)) - 1 + ((rebiased >>> dropped) & 1)) >>> dropped;
    return rebiased >= 1 << FLOAT_FRACTION_BITS && kept < infinity
        ? ((bits >>> Short.SIZE) & SIGN) | kept
        : round(value);
  }

  public boolean isInfinite(int bits) {
    return (bits & ~SIGN) == infinity;
  }
}
