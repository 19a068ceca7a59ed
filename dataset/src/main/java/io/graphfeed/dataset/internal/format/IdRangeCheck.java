package io.graphfeed.dataset.internal.format;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.internal.memory.Elements;
import io.graphfeed.dataset.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;

/** Checks the chunks of an integer array: each entry is from 0 up to its column's limit. */
public record IdRangeCheck(Path file, DType dtype, String what, long[] limits)
    implements ObjLongConsumer<ByteBuffer> {

  @Override
  public void accept(ByteBuffer chunk, long offset) {
    long data = Memory.addressOf(chunk);
    long first = offset / dtype.bytes();
    int count = chunk.remaining() / dtype.bytes();
    for (int column = 0; column < limits.length; column++) {
      long limit = limits[column];
      for (int i = Math.floorMod(column - first, limits.length); i < count; i += limits.length) {
        long value =
            dtype == DType.INT32 ? Memory.getInt(data, i) : Elements.getLong(dtype, data, i);
        if (value < 0 || value >= limit) {
          throw DatasetException.damaged(
              file, "entry %d is %s %d, of only %d".formatted(first + i, what, value, limit));
        }
      }
    }
  }
}
