package io.graphfeed.preprocess.internal.read.columnar;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.schema.Type;

/**
 * Steps through the rows of one column of a row group. A row is a number, a text or a list of
 * numbers, and is shown as bytes in the plain encoding.
 */
final class ParquetColumnReader {
  private final PlainPage page;
  private final boolean isList;
  private final int width;
  private final byte present;
  // The least definition level at which a list has an element, if only a null.
  private final int inList;
  private final ValueColumn list = new ValueColumn();
  private int at;
  private byte[] data = {};
  private int position;
  private int limit;

  /** The row's value, or its list's elements. A null among those leaves its place unset. */
  byte[] bytes = {};

  int start;
  int length;
  boolean isNull;
  final BitSet nullElements = new BitSet();

  ParquetColumnReader(ColumnDescriptor column, PageReader pages) throws IOException {
    page = new PlainPage(column, pages);
    isList = column.getMaxRepetitionLevel() > 0;
    present = (byte) column.getMaxDefinitionLevel();
    inList = present - (column.getPrimitiveType().isRepetition(Type.Repetition.OPTIONAL) ? 1 : 0);
    width =
        switch (column.getPrimitiveType().getPrimitiveTypeName()) {
          case INT32, FLOAT -> Integer.BYTES;
          case INT64, DOUBLE -> Long.BYTES;
          default -> 0;
        };
  }

  void next() throws IOException {
    if (at == page.count && !nextPage()) {
      throw new EOFException("a column has fewer rows than its row group");
    }
    if (isList) {
      readList();
    } else {
      isNull = page.definitions[at++] != present;
      if (!isNull) {
        length =
            width != 0 ? width : (int) ElementBytes.bits(DType.INT32, data, take(Integer.BYTES));
        start = take(length);
      }
    }
  }

  private boolean nextPage() throws IOException {
    boolean found = page.next();
    at = 0;
    data = page.values.array();
    position = page.values.arrayOffset() + page.values.position();
    limit = position + page.values.remaining();
    bytes = data;
    return found;
  }

  private int take(int count) throws IOException {
    if (count < 0 || count > limit - position) {
      throw new EOFException("a page has fewer values than it says");
    }
    position += count;
    return position - count;
  }

  private void readList() throws IOException {
    list.truncate(0);
    nullElements.clear();
    isNull = page.definitions[at] < inList - 1;
    if (page.definitions[at] < inList) {
      at++;
    } else {
      addElements(endOfRun(page.repetitions, at + 1, 1));
      // A list may go on in the next page.
      while (at == page.count && nextPage() && page.repetitions[0] != 0) {
        addElements(endOfRun(page.repetitions, 0, 1));
      }
    }
    bytes = list.bytes();
    length = list.byteCount();
  }

  private void addElements(int end) throws IOException {
    while (at < end) {
      int count = endOfRun(page.definitions, at, present, end) - at;
      list.append(data, take(count * width), count * width);
      at += count;
      if (at < end) {
        nullElements.set(list.extend(width) / width);
        at++;
      }
    }
  }

  private int endOfRun(byte[] levels, int from, int level) {
    return endOfRun(levels, from, level, page.count);
  }

  // Comparing each level with the one before it takes vector instructions.
  private static int endOfRun(byte[] levels, int from, int level, int end) {
    if (from == end || levels[from] != level) {
      return from;
    }
    int same = Arrays.mismatch(levels, from, end - 1, levels, from + 1, end);
    return same < 0 ? end : from + same + 1;
  }

  int elements() {
    return length / width;
  }

  /** An element's bits, with its sign extended. */
  long bits(int element) {
    return ElementBytes.bits(
        width == Long.BYTES ? DType.INT64 : DType.INT32, bytes, start + element * width);
  }
}
