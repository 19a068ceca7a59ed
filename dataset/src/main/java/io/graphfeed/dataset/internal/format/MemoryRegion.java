package io.graphfeed.dataset.internal.format;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import java.nio.ByteBuffer;
import java.util.function.ObjLongConsumer;

/**
 * An array in this process's memory, whose owner keeps it there while it is in use.
 *
 * @param name what messages call it
 * @param key the same only for arrays with the same name and elements, which may share their copies
 */
public record MemoryRegion(String name, String key, long address, DType dtype, long[] shape)
    implements ArraySource {
  private static final int CHUNK_BYTES = 1 << 20;

  @Override
  public NpyHeader layout() {
    return NpyHeader.padded(dtype, shape);
  }

  @Override
  public void read(ObjLongConsumer<ByteBuffer> sink) {
    long bytes = layout().dataBytes();
    for (long at = 0; at < bytes; at += CHUNK_BYTES) {
      sink.accept(HostBuffer.viewAt(address + at, (int) Math.min(CHUNK_BYTES, bytes - at)), at);
    }
  }
}
