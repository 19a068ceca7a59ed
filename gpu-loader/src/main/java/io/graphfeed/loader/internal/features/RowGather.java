package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.cache.RowList;
import org.jspecify.annotations.Nullable;

/** Copies chosen rows from one array in host memory to their places in another. */
public final class RowGather {
  private static final int PREFETCH_ROWS = 64;

  // Written so that the loads in prefetch() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private static long sink;

  private RowGather() {}

  /** {@code rowBytes} is the size of a row in the source. With no cast, bytes stay as they are. */
  public static void copy(
      long from, long rowBytes, RowList rows, @Nullable FloatCast cast, long to) {
    long targetBytes = cast == null ? rowBytes : cast.convertedBytes(rowBytes);
    long list = rows.address();
    long places = rows.places();
    boolean wide = rows.wide();
    if (cast == null && places == 0 && (rowBytes == Long.BYTES || rowBytes == Integer.BYTES)) {
      copyWords(from, rowBytes == Long.BYTES, rows, to);
      return;
    }
    long loaded = 0;
    for (int first = 0; first < rows.count(); first += PREFETCH_ROWS) {
      int end = Math.min(rows.count(), first + PREFETCH_ROWS);
      loaded += prefetch(from, rowBytes, rows, first, end);
      for (int i = first; i < end; i++) {
        long source = from + Memory.getIndex(list, i, wide) * rowBytes;
        long target = to + (places == 0 ? i : Memory.getInt(places, i)) * targetBytes;
        if (cast == null) {
          Memory.copy(source, target, rowBytes);
        } else {
          cast.convert(source, target, rowBytes);
        }
      }
    }
    sink = loaded;
  }

  // A row of one word, such as a time or a label, is as quick to copy as to prefetch.
  private static void copyWords(long from, boolean wideRows, RowList rows, long to) {
    long list = rows.address();
    boolean wide = rows.wide();
    for (int i = 0, count = rows.count(); i < count; i++) {
      long word = Memory.getIndex(from, Memory.getIndex(list, i, wide), wideRows);
      Memory.putIndex(to, i, wideRows, word);
    }
  }

  // Java has no prefetch instruction. Loading three bytes of each row overlaps their cache misses,
  // and the hardware fetches the lines between them.
  private static long prefetch(long from, long rowBytes, RowList rows, int first, int end) {
    long sum = 0;
    for (int i = first; i < end; i++) {
      long row = from + rows.row(i) * rowBytes;
      sum += Memory.getByte(row, 0) + Memory.getByte(row, rowBytes >> 1);
      sum += Memory.getByte(row, rowBytes - 1);
    }
    return sum;
  }
}
