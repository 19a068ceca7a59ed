package io.graphfeed.dataset.internal.memory;

import io.graphfeed.dataset.DType;

/** Reads an element of any type from raw memory. The caller checks the index. */
public final class Elements {
  private Elements() {}

  public static long getLong(DType dtype, long array, long index) {
    return switch (dtype) {
      case BOOL, UINT8 -> Byte.toUnsignedLong(Memory.getByte(array, index));
      case INT8 -> Memory.getByte(array, index);
      case INT16 -> Memory.getShort(array, index);
      case INT32 -> signExtended(Memory.getIndex(array, index, false));
      case INT64 -> Memory.getLong(array, index);
      case FLOAT16, BFLOAT16, FLOAT32, FLOAT64 ->
          throw new IllegalStateException("the elements are " + dtype + ", not integers");
    };
  }

  // By arithmetic and not by a cast, which can crash the JVM, as Memory.getIndex explains.
  private static long signExtended(long unsignedInt) {
    return (unsignedInt ^ (1L << 31)) - (1L << 31);
  }

  public static double getDouble(DType dtype, long array, long index) {
    return switch (dtype) {
      case FLOAT16 -> fromHalf(Memory.getShort(array, index));
      case BFLOAT16 -> Float.intBitsToFloat(Memory.getShort(array, index) << 16);
      case FLOAT32 -> Float.intBitsToFloat(Memory.getInt(array, index));
      case FLOAT64 -> Double.longBitsToDouble(Memory.getLong(array, index));
      default -> (double) getLong(dtype, array, index);
    };
  }

  private static double fromHalf(short bits) {
    int exponent = (bits >> 10) & 31;
    int fraction = bits & 1023;
    double magnitude =
        switch (exponent) {
          case 0 -> Math.scalb((double) fraction, -24);
          case 31 -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
          default -> Math.scalb(1024.0 + fraction, exponent - 25);
        };
    return bits < 0 ? -magnitude : magnitude;
  }
}
