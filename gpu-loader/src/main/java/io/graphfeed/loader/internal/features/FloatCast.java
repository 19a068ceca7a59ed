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
    long end = source + Short.BYTES * (count - count % 4);
    for (long from = source, to = target; from < end; from += 8, to += 16) {
      int first = lookUp(Memory.getShort(from, 0));
      int second = lookUp(Memory.getShort(from, 1));
      int third = lookUp(Memory.getShort(from, 2));
      int fourth = lookUp(Memory.getShort(from, 3));
      Memory.putInt(to, 0, first);
      Memory.putInt(to, 1, second);
      Memory.putInt(to, 2, third);
      Memory.putInt(to, 3, fourth);
    }
    return count - count % 4;
  }

  private int lookUp(short bits) {
    return Memory.getInt(table, bits & 0xFFFF);
  }
}
