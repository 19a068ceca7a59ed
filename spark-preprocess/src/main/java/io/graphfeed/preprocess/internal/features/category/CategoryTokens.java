package io.graphfeed.preprocess.internal.features.category;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.CategoryNames;

/**
 * A cursor over a raw row of categories, each stored as a 16-bit length and its spelling. An empty
 * one is missing.
 */
public final class CategoryTokens {
  private final byte[] bytes;
  private final int rowEnd;
  private int start;
  private int end;

  public CategoryTokens(ValueColumn raw, int row) {
    bytes = raw.bytes();
    end = raw.start(row);
    rowEnd = raw.end(row);
  }

  public static void put(byte[] utf8, int start, int end, ValueColumn out) {
    if (CategoryNames.mayDiffer(utf8, start, end)) {
      String spelling = new String(utf8, start, end - start, UTF_8);
      String name = CategoryNames.name(spelling);
      if (!name.equals(spelling)) {
        putAsSpelt(name.getBytes(UTF_8), 0, name.length(), out);
        return;
      }
    }
    putAsSpelt(utf8, start, end, out);
  }

  private static void putAsSpelt(byte[] utf8, int start, int end, ValueColumn out) {
    ElementBytes.putBits(DType.INT16, end - start, out);
    out.append(utf8, start, end - start);
  }

  public static void putMissing(ValueColumn out) {
    ElementBytes.putBits(DType.INT16, 0, out);
  }

  public boolean next() {
    if (end == rowEnd) {
      return false;
    }
    start = end + Short.BYTES;
    end = start + (int) ElementBytes.bits(DType.INT16, bytes, end);
    return true;
  }

  public String text() {
    return new String(bytes, start, end - start, UTF_8);
  }

  /** Orders two rows by their first unequal category, in the order that ids have. */
  public static int compare(ValueColumn a, int rowA, ValueColumn b, int rowB) {
    CategoryTokens first = new CategoryTokens(a, rowA);
    CategoryTokens second = new CategoryTokens(b, rowB);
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
