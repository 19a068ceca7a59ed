package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;

/** Copies chosen rows from one array in host memory to another. */
public final class RowGather {
  private static final int GROUP = 64;

  // Written so that the loads in warm() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  /** The rows become consecutive. {@code rows} holds valid numbers, as int64 if {@code wide}. */
  public void copy(long from, long rowBytes, long rows, boolean wide, int count, long to) {
    for (int first = 0; first < count; first += GROUP) {
      int end = Math.min(count, first + GROUP);
      warm(from, rowBytes, rows, wide, first, end);
      for (int i = first; i < end; i++) {
        Memory.copy(from + Memory.getIndex(rows, i, wide) * rowBytes, to + i * rowBytes, rowBytes);
      }
    }
  }

  /** As {@link #copy}, converting each row. */
  public void convert(long from, long rowBytes, RowList rows, FloatCast cast, long to) {
    long list = rows.address();
    long convertedBytes = cast.convertedBytes(rowBytes);
    for (int first = 0; first < rows.count(); first += GROUP) {
      int end = Math.min(rows.count(), first + GROUP);
      warm(from, rowBytes, list, rows.wide(), first, end);
      for (int i = first; i < end; i++) {
        cast.convert(from + rows.row(i) * rowBytes, to + i * convertedBytes, rowBytes);
      }
    }
  }

  public void move(long from, long rowBytes, RowCopyList moves, long to) {
    long rows = moves.from();
    long places = moves.to();
    for (int first = 0; first < moves.count(); first += GROUP) {
      int end = Math.min(moves.count(), first + GROUP);
      warm(from, rowBytes, rows, true, first, end);
      for (int i = first; i < end; i++) {
        long target = to + Memory.getInt(places, i) * rowBytes;
        Memory.copy(from + Memory.getLong(rows, i) * rowBytes, target, rowBytes);
      }
    }
  }

  // Java has no prefetch. Three loads a row overlap its misses, and the hardware fills the gaps.
  private void warm(long from, long rowBytes, long rows, boolean wide, int first, int end) {
    long sum = 0;
    for (int i = first; i < end; i++) {
      long row = from + Memory.getIndex(rows, i, wide) * rowBytes;
      sum += Memory.getByte(row, 0) + Memory.getByte(row, rowBytes >> 1);
      sum += Memory.getByte(row, rowBytes - 1);
    }
    sink = sum;
  }
}
