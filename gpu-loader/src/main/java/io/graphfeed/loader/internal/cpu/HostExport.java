package io.graphfeed.loader.internal.cpu;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.batch.ArrayCopy;

/** Carries out an {@link ArrayCopy} in host memory. */
final class HostExport {
  private HostExport() {}

  static void run(ArrayCopy copy) {
    switch (copy.kind()) {
      case BYTES -> Memory.copy(copy.source(), copy.target(), copy.items());
      case IDS -> widen(copy);
      case DESTINATIONS -> listDestinations(copy.source(), copy.columns(), copy.target());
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

  private static void listDestinations(long offsets, long columns, long target) {
    for (int column = 0, edge = 0; column < columns; column++) {
      for (int end = Memory.getInt(offsets, column + 1L); edge < end; edge++) {
        Memory.putLong(target, edge, column);
      }
    }
  }
}
