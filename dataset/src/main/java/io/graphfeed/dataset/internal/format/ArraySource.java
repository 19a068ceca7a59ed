package io.graphfeed.dataset.internal.format;

import java.nio.ByteBuffer;
import java.util.function.ObjLongConsumer;

/** Where an array's elements are: in a file or in this process's memory. */
public sealed interface ArraySource permits ArrayRegion, MemoryRegion {
  /** For its sizes and wording. */
  NpyHeader layout();

  /** Passes the data to {@code sink} in order, each chunk with its byte offset. */
  void read(ObjLongConsumer<ByteBuffer> sink);
}
