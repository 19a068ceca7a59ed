package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.Elements;
import io.graphfeed.dataset.internal.memory.HalfFloat;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;

/**
 * Converts elements in host memory between floating-point types: through float32, to the nearest
 * even, and with every NaN as the target's quiet NaN. {@code floats.cuh} repeats it.
 */
public final class FloatCast {
  private static final int HALF_VALUES = 1 << Short.SIZE;

  private final DType from;
  private final DType to;
  private final HalfFloat halves;
  // For a source of 16 bits: the result for each of its values. Java 17 has no such instruction.
  private final int[] table;

  public FloatCast(DType from, DType to) {
    this.from = from;
    this.to = to;
    halves = HalfFloat.of(to);
    table = new int[from.bytes() == Short.BYTES ? HALF_VALUES : 0];
    try (HostBuffer element = new HostBuffer(Short.BYTES)) {
      for (int bits = 0; bits < table.length; bits++) {
        Memory.putShort(element.address(), 0, bits);
        table[bits] = bitsOf((float) Elements.getDouble(from, element.address(), 0));
      }
    }
  }

  private int bitsOf(float value) {
    return to == DType.FLOAT32 ? Float.floatToIntBits(value) : halves.roundFloat(value);
  }

  /** The size of the result for this many bytes of the source. */
  long convertedBytes(long sourceBytes) {
    return sourceBytes / from.bytes() * to.bytes();
  }

  void convert(long source, long target, long sourceBytes) {
    long count = sourceBytes / from.bytes();
    long done = table.length > 0 && to == DType.FLOAT32 ? widenInFours(source, target, count) : 0;
    for (long i = done; i < count; i++) {
      int bits = resultAt(source, i);
      if (to == DType.FLOAT32) {
        Memory.putInt(target, i, bits);
      } else {
        Memory.putShort(target, i, bits);
      }
    }
  }

  private int resultAt(long source, long index) {
    return switch (from) {
      case FLOAT32 -> bitsOf(Float.intBitsToFloat(Memory.getInt(source, index)));
      case FLOAT64 -> bitsOf((float) Double.longBitsToDouble(Memory.getLong(source, index)));
      default -> lookUp(Memory.getShort(source, index));
    };
  }

  /** Widens 16-bit elements four at a time, which is the common case. Returns how many it did. */
  private long widenInFours(long source, long target, long count) {
    for (long i = 0; i < count / 4; i++) {
      long four = Memory.getLong(source, i);
      Memory.putLong(target, 2 * i, pair(lookUp(four), lookUp(four >>> 16)));
      Memory.putLong(target, 2 * i + 1, pair(lookUp(four >>> 32), lookUp(four >>> 48)));
    }
    return count - count % 4;
  }

  // Masking by the table's own length spares the range check.
  private int lookUp(long lowBits) {
    return table[(int) lowBits & (table.length - 1)];
  }

  private static long pair(int first, int second) {
    return Integer.toUnsignedLong(first) | ((long) second << Integer.SIZE);
  }
}
