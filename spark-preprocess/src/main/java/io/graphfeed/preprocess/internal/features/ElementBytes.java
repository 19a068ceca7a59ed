package io.graphfeed.preprocess.internal.features;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.HalfFloat;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Converts numbers to and from the bytes of a dtype, with one bit pattern for NaN. A {@code put}
 * method returns null, or why it refuses the value.
 */
public final class ElementBytes {
  private static final VarHandle SHORTS = byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);
  private static final VarHandle INTS = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final VarHandle LONGS = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
  private static final String REMEDY = "; choose a type that holds it with --feature-dtype";

  private ElementBytes() {}

  /** Unless it {@code mayRound}, an integer must survive float32, which is the default type. */
  public static @Nullable String putInteger(
      DType dtype, boolean mayRound, long value, ValueColumn out) {
    if (dtype.isFloatingPoint()) {
      // Long.MAX_VALUE rounds up, but the cast back saturates and would hide that.
      boolean exact = (long) (float) value == value && value != Long.MAX_VALUE;
      return exact || mayRound
          ? putReal(dtype, (double) value, out)
          : "would be rounded as float32" + REMEDY;
    }
    long largest = largestIndex(dtype);
    long least = dtype == DType.BOOL || dtype == DType.UINT8 ? 0 : -largest - 1;
    if (value < least || value > largest) {
      return "does not fit " + dtype;
    }
    putBits(dtype, value, out);
    return null;
  }

  public static @Nullable String putReal(DType dtype, double value, ValueColumn out) {
    boolean infinite = false;
    if (dtype == DType.FLOAT32) {
      putBits(dtype, Float.floatToIntBits((float) value), out);
      infinite = Float.isInfinite((float) value);
    } else if (dtype == DType.FLOAT64) {
      putBits(dtype, Double.doubleToLongBits(value), out);
    } else if (dtype.isFloatingPoint()) {
      HalfFloat format = HalfFloat.of(dtype);
      int bits = format.round(value);
      putBits(dtype, bits, out);
      infinite = format.isInfinite(bits);
    } else if (value == Math.rint(value) && Math.abs(value) < 0x1p63) {
      return putInteger(dtype, true, (long) value, out);
    } else {
      return (dtype == DType.BOOL || dtype == DType.UINT8 ? "is not a " : "is not an ") + dtype;
    }
    return infinite && Double.isFinite(value) ? "does not fit " + dtype + REMEDY : null;
  }

  public static void putFloats(float[] values, int count, ValueColumn out) {
    int at = out.extend(Math.multiplyExact(count, Float.BYTES));
    byte[] bytes = out.bytes();
    ByteBuffer.wrap(bytes).position(at).order(LITTLE_ENDIAN).asFloatBuffer().put(values, 0, count);
    for (int i = 0; i < count; i++) {
      if (Float.isNaN(values[i])) {
        INTS.set(bytes, at + i * Float.BYTES, Float.floatToIntBits(Float.NaN));
      }
    }
  }

  /** Puts all of the values, or none and returns false if one rounds to an infinity. */
  public static boolean putHalves(HalfFloat format, float[] values, int count, ValueColumn out) {
    out.reserve(0, count * Short.BYTES);
    byte[] bytes = out.bytes();
    int at = out.byteCount();
    for (int i = 0; i < count; i++) {
      int bits = format.roundFloat(values[i]);
      if (format.isInfinite(bits)) {
        return false;
      }
      SHORTS.set(bytes, at + i * Short.BYTES, (short) bits);
    }
    out.extend(count * Short.BYTES);
    return true;
  }

  public static void putBits(DType dtype, long bits, ValueColumn out) {
    int at = out.extend(dtype.bytes());
    switch (dtype.bytes()) {
      case 1 -> out.bytes()[at] = (byte) bits;
      case 2 -> SHORTS.set(out.bytes(), at, (short) bits);
      case 4 -> INTS.set(out.bytes(), at, (int) bits);
      default -> LONGS.set(out.bytes(), at, bits);
    }
  }

  /** An element's bits, with its sign extended. */
  public static long bits(DType dtype, byte[] bytes, int at) {
    return switch (dtype.bytes()) {
      case 1 -> dtype == DType.UINT8 ? bytes[at] & 0xFF : bytes[at];
      case 2 -> (short) SHORTS.get(bytes, at);
      case 4 -> (int) INTS.get(bytes, at);
      default -> (long) LONGS.get(bytes, at);
    };
  }

  /** The type holds every integer from 0 up to this one. */
  static long largestIndex(DType dtype) {
    return switch (dtype) {
      case BOOL -> 1;
      case UINT8 -> 255;
      case INT8, INT16, INT32, INT64 -> Long.MAX_VALUE >> (64 - 8 * dtype.bytes());
      case FLOAT32 -> 1 << 24;
      case FLOAT64 -> 1L << 53;
      default -> HalfFloat.of(dtype).largestIndex();
    };
  }

  /** Turns a float's bits into an integer that sorts as the float does, and back. */
  public static long sortable(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  /** Orders two rows by their first unequal element. NaN is the largest. */
  public static int compare(DType dtype, ValueColumn a, int rowA, ValueColumn b, int rowB) {
    int shared = Math.min(a.length(rowA), b.length(rowB));
    for (int at = 0; at < shared; at += dtype.bytes()) {
      long x = bits(dtype, a.bytes(), a.start(rowA) + at);
      long y = bits(dtype, b.bytes(), b.start(rowB) + at);
      if (x != y) {
        return dtype.isFloatingPoint()
            ? Long.compare(sortable(x), sortable(y))
            : Long.compare(x, y);
      }
    }
    return Integer.compare(a.length(rowA), b.length(rowB));
  }
}
