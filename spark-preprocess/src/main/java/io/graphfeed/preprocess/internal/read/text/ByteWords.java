package io.graphfeed.preprocess.internal.read.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;

/** Searches and parses text eight bytes at a time, held in a {@code long}. */
public final class ByteWords {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = ONES << 7;

  private ByteWords() {}

  static long at(byte[] text, int at) {
    return (long) WORDS.get(text, at);
  }

  /** How many of the word's first bytes are digits. */
  static int digits(long word) {
    long values = word ^ ('0' * ONES);
    // Adding 0x76 sets the high bit of a value above 9. A carry spoils only the bytes after it.
    return firstMarkedByte(((values + 0x76 * ONES) | values) & HIGH_BITS);
  }

  /** The value of the word's first 1 to 8 bytes, which are digits. */
  static long value(long word, int digits) {
    // Each multiplication joins neighbours: digits into pairs, pairs into fours, fours into eight.
    long singles = (word << (64 - 8 * digits)) & (0x0F * ONES);
    long pairs = ((singles * (10 * 256 + 1)) >>> 8) & 0x00FF00FF00FF00FFL;
    long fours = ((pairs * (100 * 65536 + 1)) >>> 16) & 0x0000FFFF0000FFFFL;
    return (fours * ((10_000L << 32) + 1)) >>> 32;
  }

  /** The place of the first LF or CR, or {@code end}. */
  static int lineEnd(byte[] text, int start, int end) {
    int at = start;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = at(text, at);
      long found = zeros(word ^ ('\n' * ONES)) | zeros(word ^ ('\r' * ONES));
      if (found != 0) {
        return at + firstMarkedByte(found);
      }
    }
    while (at < end && text[at] != '\n' && text[at] != '\r') {
      at++;
    }
    return at;
  }

  private static int firstMarkedByte(long mask) {
    return Long.numberOfTrailingZeros(mask) >>> 3;
  }

  /** Returns a mask whose lowest set bit is in the word's first zero byte. */
  private static long zeros(long word) {
    return (word - ONES) & ~word & HIGH_BITS;
  }

  public static boolean isUtf8(byte[] text, int start, int end) {
    int at = start;
    while (at + Long.BYTES <= end && (at(text, at) & HIGH_BITS) == 0) {
      at += Long.BYTES;
    }
    while (at < end && text[at] >= 0) {
      at++;
    }
    return at == end
        || !UTF_8
            .newDecoder()
            .decode(ByteBuffer.wrap(text, at, end - at), CharBuffer.allocate(end - at), true)
            .isError();
  }
}
