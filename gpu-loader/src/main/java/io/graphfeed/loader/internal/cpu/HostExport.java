package io.graphfeed.loader.internal.cpu;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.batch.ArrayCopy;

/** Carries out an {@link ArrayCopy} in host memory. */
final class HostExport {
  private static final int RUN = 10;

  private HostExport() {}

  static void run(ArrayCopy copy) {
    switch (copy.kind()) {
      case BYTES -> Memory.copy(copy.source(), copy.target(), copy.items());
      case IDS -> {
        if (copy.stride() == 1 && copy.repeat() == 1 && copy.itemBytes() == Integer.BYTES) {
          widenAll(copy.source(), copy.target(), (int) copy.items());
        } else {
          widen(copy);
        }
      }
      case DESTINATIONS ->
          listDestinations(copy.source(), (int) copy.columns(), (int) copy.items(), copy.target());
    }
  }

  private static void widen(ArrayCopy copy) {
    boolean wide = copy.itemBytes() == Long.BYTES;
    long source = copy.source();
    long target = copy.target();
    long stride = copy.stride();
    long repeat = copy.repeat();
    for (long i = 0, items = copy.items(); i < items; i++) {
      long index = (repeat == 1 ? i : i / repeat) * stride;
      Memory.putLong(target, i, Memory.getIndex(source, index, wide));
    }
  }

  private static void widenAll(long source, long target, int count) {
    for (int i = 0; i < count; i++) {
      Memory.putLong(target, i, Memory.getIndex(source, i, false));
    }
  }

  // A column's length cannot be predicted, so each writes a few too many, which the next overwrite.
  private static void listDestinations(long offsets, int columns, int edges, long target) {
    for (int column = 0, edge = 0; column < columns; column++) {
      int end = Memory.getInt(offsets, column + 1L);
      if (edge < edges - RUN) {
        long at = target + (long) Long.BYTES * edge;
        for (int i = 0; i < RUN; i++) {
          Memory.putLong(at, i, column);
        }
        edge += RUN;
      }
      for (; edge < end; edge++) {
        Memory.putLong(target, edge, column);
      }
      edge = end;
    }
  }
}
