package io.graphfeed.preprocess.internal.ids;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.preprocess.BadInputException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A reusable view of one original node id. An id is its spelling: one that is the canonical decimal
 * form of an int64 is held as that number, and any other as UTF-8. Numbers sort first.
 */
public final class Id {
  public static final int MAX_BYTES = 4096;

  private static final int NUMBER = -1;
  private static final byte[] NO_BYTES = {};
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  long number;
  byte[] bytes = NO_BYTES;
  int offset;
  // Where a list spells out a short id.
  final byte[] unpacked = new byte[2 * Long.BYTES];
  int length = NUMBER;

  public static Id of(String spelling) {
    byte[] text = spelling.getBytes(UTF_8);
    Id id = new Id();
    id.setSpelling(text, 0, text.length);
    return id;
  }

  public void setNumber(long value) {
    number = value;
    length = NUMBER;
  }

  /** Views the bytes, which must not change while this id is in use. */
  public void setSpelling(byte[] text, int start, int end) {
    if (!parseCanonical(text, start, end)) {
      setText(text, start, end - start);
    }
  }

  void setText(byte[] text, int start, int count) {
    bytes = text;
    offset = start;
    length = count;
  }

  private boolean parseCanonical(byte[] text, int start, int end) {
    boolean negative = start < end && text[start] == '-';
    int first = negative ? start + 1 : start;
    int digits = end - first;
    if (digits < 1 || digits > 19 || (text[first] == '0' && end - start > 1)) {
      return false;
    }
    long magnitude = 0;
    for (int i = first; i < end; i++) {
      int digit = text[i] - '0';
      if (digit < 0 || digit > 9) {
        return false;
      }
      magnitude = magnitude * 10 + digit;
    }
    // Nineteen digits fit an unsigned long, so anything too large shows as negative.
    if (magnitude < 0 && !(negative && magnitude == Long.MIN_VALUE)) {
      return false;
    }
    setNumber(negative ? -magnitude : magnitude);
    return true;
  }

  public boolean isNumber() {
    return length == NUMBER;
  }

  public long number() {
    return number;
  }

  /** Part of the format: splits are made from it. */
  public long hash(long key) {
    if (isNumber()) {
      return Hash.at(key, number);
    }
    long hash = Hash.at(~key, length);
    int at = offset;
    for (; at + Long.BYTES <= offset + length; at += Long.BYTES) {
      hash = Hash.at(hash, (long) WORDS.get(bytes, at));
    }
    long rest = 0;
    for (; at < offset + length; at++) {
      rest = (rest << 8) | (bytes[at] & 0xFF);
    }
    return Hash.at(hash, rest);
  }

  public static int compare(Id a, Id b) {
    if (a.isNumber() || b.isNumber()) {
      return a.isNumber() && b.isNumber() ? Long.compare(a.number, b.number) : a.length - b.length;
    }
    return Arrays.compareUnsigned(
        a.bytes, a.offset, a.offset + a.length, b.bytes, b.offset, b.offset + b.length);
  }

  /** The spelling's bytes, which are UTF-8. They are valid while this id is. */
  public ByteBuffer toUtf8() {
    int highBits = 0;
    for (int i = offset; i < offset + length; i++) {
      highBits |= bytes[i];
    }
    return isNumber() || highBits < 0
        ? ByteBuffer.wrap(toText().getBytes(UTF_8))
        : ByteBuffer.wrap(bytes, offset, length);
  }

  /** The spelling, for a column of text. Bytes that are not UTF-8 would run together there. */
  public String toText() {
    String text = toString();
    if (text.indexOf('\uFFFD') >= 0
        && !Arrays.equals(
            text.getBytes(UTF_8), Arrays.copyOfRange(bytes, offset, offset + length))) {
      throw new BadInputException(
          "the id '" + text + "'", "it is not UTF-8; store binary ids in hex");
    }
    return text;
  }

  @Override
  public String toString() {
    return isNumber() ? Long.toString(number) : new String(bytes, offset, length, UTF_8);
  }
}
