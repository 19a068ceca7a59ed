package io.graphfeed.loader.internal.cpu;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.internal.memory.Memory;

/**
 * Lays a hop's columns that exceed the fanout end to end, and slides over their variates. Most
 * columns are short, so reading many at once overlaps their cache misses and fills the vectors.
 *
 * <p>Sources are only hashed here, so they need no range check.
 */
final class VariateWindow {
  static final int SIZE = 2048;

  private static final int CACHE_LINE = 64;

  /** Indexed by what {@link #locate} returns. */
  final int[] values = new int[SIZE];

  private final Variates variates;
  private final MappedArray indices;
  private final boolean wideIds;
  private final int[] lows = new int[SIZE];
  private final int[] highs = new int[SIZE];
  // The parts of columns that the window is filled from.
  private final long[] partBegins = new long[SIZE];
  private final int[] partSizes = new int[SIZE];
  private long ranges;
  private int frontier;
  private long fanout;
  private int filled;
  // Where the current column starts in the window; negative if it starts before.
  private long columnStart;

  // Written so that the loads in warm() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  VariateWindow(Variates variates, MappedArray indices) {
    this.variates = variates;
    this.indices = indices;
    this.wideIds = indices.stored().dtype() == DType.INT64;
  }

  /** The columns must then be visited in order: {@link #locate} at will, then {@link #skip}. */
  void startHop(long ranges, int frontier, long fanout) {
    this.ranges = ranges;
    this.frontier = frontier;
    this.fanout = fanout;
    filled = 0;
    columnStart = 0;
  }

  /** The index of {@code size} variates from {@code offset} on in the current column. */
  int locate(int entry, int offset, int size) {
    long index = columnStart + offset;
    if (index >= 0 && index + size <= filled) {
      return (int) index;
    }
    fill(entry, offset);
    return 0;
  }

  /** Moves past the current column. */
  void skip(long degree) {
    columnStart += degree;
  }

  private void fill(int entry, int offset) {
    columnStart = -offset;
    int parts = listParts(entry, offset);
    warm(parts);
    for (int part = 0, at = 0; part < parts; at += partSizes[part++]) {
      copy(partBegins[part], partSizes[part], at);
    }
    variates.compute(lows, highs, filled, values);
  }

  private int listParts(int firstEntry, int offset) {
    int parts = 0;
    int room = SIZE;
    for (long entry = firstEntry, skipped = offset; entry < frontier && room > 0; entry++) {
      long begin = Memory.getLong(ranges, 2 * entry);
      long degree = Memory.getLong(ranges, 2 * entry + 1) - begin;
      if (degree > fanout) {
        partBegins[parts] = begin + skipped;
        partSizes[parts] = (int) Math.min(room, degree - skipped);
        room -= partSizes[parts++];
      }
      skipped = 0;
    }
    filled = SIZE - room;
    return parts;
  }

  // A loop with no stores takes the cache misses, many at a time.
  private void warm(int parts) {
    long sources = indices.address();
    int step = CACHE_LINE / (wideIds ? Long.BYTES : Integer.BYTES);
    long sum = 0;
    for (int part = 0; part < parts; part++) {
      long begin = partBegins[part];
      long last = begin + partSizes[part] - 1;
      for (long edge = begin; edge < last; edge += step) {
        sum += Memory.getIndex(sources, edge, wideIds);
      }
      sum += Memory.getIndex(sources, last, wideIds);
    }
    sink = sum;
  }

  private void copy(long begin, int size, int at) {
    if (wideIds) {
      long sources = indices.address() + 8 * begin;
      for (int i = 0; i < size; i++) {
        long source = Memory.getLong(sources, i);
        lows[at + i] = (int) source;
        highs[at + i] = (int) (source >>> 32);
      }
    } else {
      long sources = indices.address() + 4 * begin;
      for (int i = 0; i < size; i++) {
        lows[at + i] = Memory.getInt(sources, i);
      }
    }
  }
}
