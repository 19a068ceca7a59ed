package io.graphfeed.loader.spark.internal.table.content;

import io.graphfeed.loader.spark.internal.table.column.TableCursor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves over a range of rows. What is not stored in their order is found for a window at a time.
 */
final class NodeCursor implements TableCursor {
  private static final int WINDOW_ROWS = 1 << 20;

  interface WindowReader<T> {
    T read(long firstRow, int rows);
  }

  final PartitionArrays mappings;
  private final long end;
  private long row;
  private long windowStart;
  private long windowEnd;

  NodeCursor(PartitionArrays mappings, long start, long end) {
    this.mappings = mappings;
    this.end = end;
    row = start - 1;
    windowEnd = start;
  }

  @Override
  public boolean next() {
    if (++row >= windowEnd) {
      mappings.checkUnchanged();
      windowStart = row;
      windowEnd = Math.min(end, row + WINDOW_ROWS);
    }
    return row < end;
  }

  long row() {
    return row;
  }

  /** The row's place in its window. */
  int place() {
    return (int) (row - windowStart);
  }

  /** Gives the current window's result, which is read once. */
  <T> Supplier<T> perWindow(WindowReader<T> reader) {
    return new Supplier<>() {
      private long start;
      private @Nullable T result;

      @Override
      public T get() {
        if (result == null || start != windowStart) {
          start = windowStart;
          result = reader.read(start, (int) (windowEnd - start));
        }
        return result;
      }
    };
  }
}
