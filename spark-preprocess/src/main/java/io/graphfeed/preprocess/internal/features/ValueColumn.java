package io.graphfeed.preprocess.internal.features;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Arrays;

/**
 * The raw bytes of one feature or label for many rows, with no object for each. An empty row means
 * that the value is absent.
 */
public final class ValueColumn implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 8;

  private byte[] bytes = new byte[0];
  private int[] ends = new int[0];
  private int size;
  // Past the last row's end while a row is being written.
  private int position;

  public int size() {
    return size;
  }

  public int byteCount() {
    return position;
  }

  public boolean isAbsent(int row) {
    return length(row) == 0;
  }

  public void addAbsent() {
    position = start(size);
    endRow();
  }

  public void add(ValueColumn from, int row) {
    append(from.bytes, from.start(row), from.length(row));
    endRow();
  }

  public void add(byte[] raw) {
    append(raw, 0, raw.length);
    endRow();
  }

  public byte[] raw(int row) {
    return Arrays.copyOfRange(bytes, start(row), end(row));
  }

  /** Keeps the first rows, and drops a half-written one. */
  public void truncate(int rows) {
    size = Math.min(size, rows);
    position = start(size);
  }

  /** A copy of these rows in this order, in which a row of -1 is absent. */
  public ValueColumn select(int[] rows) {
    int total = 0;
    for (int row : rows) {
      total = Math.addExact(total, row < 0 ? 0 : length(row));
    }
    ValueColumn chosen = new ValueColumn();
    chosen.reserve(rows.length, total);
    for (int row : rows) {
      if (row < 0) {
        chosen.addAbsent();
      } else {
        chosen.add(this, row);
      }
    }
    return chosen;
  }

  /** Makes room for this many more rows and bytes. */
  public void reserve(int moreRows, int moreBytes) {
    if (moreRows > ends.length - size) {
      ends = Arrays.copyOf(ends, grown(size, moreRows));
    }
    if (moreBytes > bytes.length - position) {
      bytes = Arrays.copyOf(bytes, grown(position, moreBytes));
    }
  }

  private static int grown(int used, int more) {
    return Math.max(Math.addExact(used, more), (int) Math.min(MAX_ARRAY, 16L + used + used / 2));
  }

  /** The backing array, until the next addition. */
  public byte[] bytes() {
    return bytes;
  }

  public int start(int row) {
    return row == 0 ? 0 : ends[row - 1];
  }

  public int end(int row) {
    return ends[row];
  }

  public int length(int row) {
    return end(row) - start(row);
  }

  /** Lengthens the row being written, and returns where its new bytes go. */
  public int extend(int count) {
    reserve(0, count);
    position += count;
    return position - count;
  }

  public void append(byte[] from, int offset, int count) {
    int at = extend(count);
    System.arraycopy(from, offset, bytes, at, count);
  }

  /** The length of the row being written. */
  public int pending() {
    return position - start(size);
  }

  public void endRow() {
    reserve(1, 0);
    ends[size++] = position;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    bytes = bytes.length > position ? Arrays.copyOf(bytes, position) : bytes;
    ends = ends.length > size ? Arrays.copyOf(ends, size) : ends;
    out.defaultWriteObject();
  }
}
