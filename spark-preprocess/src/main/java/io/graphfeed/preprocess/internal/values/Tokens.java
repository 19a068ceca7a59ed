package io.graphfeed.preprocess.internal.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.source.Categories;

/**
 * A cursor over a raw row of categories, each stored as a 16-bit length and its spelling. An empty
 * one is missing.
 */
final class Tokens {
  private final byte[] bytes;
  private final int rowEnd;
  private int start;
  private int end;

  Tokens(ValueColumn raw, int row) {
    bytes = raw.bytes();
    end = raw.start(row);
    rowEnd = raw.end(row);
  }

  static void put(byte[] utf8, int start, int end, ValueColumn out) {
    if (Categories.mayDiffer(utf8, start, end)) {
      String spelling = new String(utf8, start, end - start, UTF_8);
      String name = Categories.name(spelling);
      if (!name.equals(spelling)) {
        putAsSpelt(name.getBytes(UTF_8), 0, name.length(), out);
        return;
      }
    }
    putAsSpelt(utf8, start, end, out);
  }

  private static void putAsSpelt(byte[] utf8, int start, int end, ValueColumn out) {
    Elements.putBits(DType.INT16, end - start, out);
    out.append(utf8, start, end - start);
  }

  static void putMissing(ValueColumn out) {
    Elements.putBits(DType.INT16, 0, out);
  }

  boolean next() {
    if (end == rowEnd) {
      return false;
    }
    start = end + Short.BYTES;
    end = start + (int) Elements.bits(DType.INT16, bytes, end);
    return true;
  }

  String text() {
    return new String(bytes, start, end - start, UTF_8);
  }

  /** Orders two rows by their first unequal category, in the order that ids have. */
  static int compare(ValueColumn a, int rowA, ValueColumn b, int rowB) {
    Tokens first = new Tokens(a, rowA);
    Tokens second = new Tokens(b, rowB);
    Id x = new Id();
    Id y = new Id();
    while (first.next() && second.next()) {
      x.setSpelling(first.bytes, first.start, first.end);
      y.setSpelling(second.bytes, second.start, second.end);
      int order = Id.compare(x, y);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(a.length(rowA), b.length(rowB));
  }
}
