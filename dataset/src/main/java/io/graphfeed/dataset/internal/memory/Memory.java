package io.graphfeed.dataset.internal.memory;

import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import sun.misc.Unsafe;

/**
 * Reads and writes memory outside the heap, by address. Nothing here checks a range: the caller
 * does.
 *
 * <p>Accessors take an array's address and an element index. A read from a truncated mapped file
 * gives an arbitrary value and, some time later, an {@link InternalError}.
 */
@SuppressWarnings({"SunApi", "removal"})
public final class Memory {
  private static final Unsafe UNSAFE;
  private static final long BUFFER_ADDRESS;

  static {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      UNSAFE = (Unsafe) field.get(null);
      BUFFER_ADDRESS = UNSAFE.objectFieldOffset(Buffer.class.getDeclaredField("address"));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JVM has no raw memory access", e);
    }
  }

  private Memory() {}

  public static byte getByte(long array, long index) {
    return UNSAFE.getByte(array + index);
  }

  public static short getShort(long array, long index) {
    return UNSAFE.getShort(array + (index << 1));
  }

  public static int getInt(long array, long index) {
    return UNSAFE.getInt(array + (index << 2));
  }

  public static long getLong(long array, long index) {
    return UNSAFE.getLong(array + (index << 3));
  }

  /** An element of a table on the heap, for a loop in which the range check would show. */
  public static int getInt(int[] table, int index) {
    return UNSAFE.getInt(table, Unsafe.ARRAY_INT_BASE_OFFSET + ((long) index << 2));
  }

  /** Stores the value's low 8 bits. */
  public static void putByte(long array, long index, int value) {
    UNSAFE.putByte(array + index, (byte) value);
  }

  /** Stores the value's low 16 bits. */
  public static void putShort(long array, long index, int value) {
    UNSAFE.putShort(array + (index << 1), (short) value);
  }

  public static void putInt(long array, long index, int value) {
    UNSAFE.putInt(array + (index << 2), value);
  }

  public static void putLong(long array, long index, long value) {
    UNSAFE.putLong(array + (index << 3), value);
  }

  /**
   * An id or offset from an array that is int64 if {@code wide}, and otherwise int32.
   *
   * <p>An int32 is extended with zeros. Extending its sign would compile to x86's {@code movsxd},
   * which HotSpot 17 cannot step over when a truncated file faults, so the JVM would crash.
   */
  public static long getIndex(long array, long index, boolean wide) {
    return wide ? getLong(array, index) : Integer.toUnsignedLong(getInt(array, index));
  }

  public static void putIndex(long array, long index, boolean wide, long value) {
    if (wide) {
      putLong(array, index, value);
    } else {
      putInt(array, index, (int) value);
    }
  }

  /** Stores the value's low bits in an array whose elements have 1, 2, 4 or 8 bytes. */
  public static void putElement(long array, long index, int bytes, long value) {
    switch (bytes) {
      case Byte.BYTES -> putByte(array, index, (int) value);
      case Short.BYTES -> putShort(array, index, (int) value);
      default -> putIndex(array, index, bytes == Long.BYTES, value);
    }
  }

  public static void copy(long from, long to, long bytes) {
    UNSAFE.copyMemory(from, to, bytes);
  }

  /** The caller checks that the bytes fit. */
  public static void copy(long from, byte[] to, int offset, int bytes) {
    UNSAFE.copyMemory(null, from, to, (long) Unsafe.ARRAY_BYTE_BASE_OFFSET + offset, bytes);
  }

  public static void fill(long address, long bytes, byte value) {
    UNSAFE.setMemory(address, bytes, value);
  }

  /** The address at a direct buffer's position. Keep the buffer reachable while it is in use. */
  public static long addressOf(ByteBuffer buffer) {
    if (!buffer.isDirect()) {
      throw new IllegalArgumentException("a direct buffer is needed");
    }
    return UNSAFE.getLong(buffer, BUFFER_ADDRESS) + buffer.position();
  }
}
