package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.cache.RowList;
import org.jspecify.annotations.Nullable;

/** Copies chosen rows from one array in host memory to their places in another. */
public final class RowGather {
  private static final int PREFETCH_ROWS = 256;

  private static final int CACHE_LINE = 64;
  // The hardware fetches the rest of a longer row.
  private static final int MOST_WARMED_BYTES = 5 * CACHE_LINE;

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
    if (rowBytes == 0) {
      return;
    }
    if (cast == null && places == 0 && (rowBytes == Long.BYTES || rowBytes == Integer.BYTES)) {
      copyWords(from, rowBytes == Long.BYTES, rows, to);
      return;
    }
    long warmedBytes = Math.min(rowBytes + CACHE_LINE - 1, MOST_WARMED_BYTES);
    long loaded = 0;
    for (int first = 0; first < rows.count(); first += PREFETCH_ROWS) {
      int end = Math.min(rows.count(), first + PREFETCH_ROWS);
      // A copy keeps many loads in flight by itself, once its page is known. A cast does not.
      for (long offset = 0; offset < (cast == null ? 1 : warmedBytes); offset += CACHE_LINE) {
        loaded += prefetch(from + Math.min(offset, rowBytes - 1), rowBytes, rows, first, end);
      }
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

  // Java has no prefetch instruction, but loads in a loop with no stores overlap their misses.
  private static long prefetch(long from, long rowBytes, RowList rows, int first, int end) {
    long sum = 0;
    for (int i = first; i < end; i++) {
      sum += Memory.getByte(from, rows.row(i) * rowBytes);
    }
    return sum;
  }
}
