package io.graphfeed.loader.spark.internal.table.column;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.internal.memory.Elements;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.Tensor;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * A reusable array in Spark's own layout, which Spark copies in bulk: the length, a bit per element
 * for nulls, and the elements.
 */
public final class SqlArray {
  private static final int GPU_CHUNK_BYTES = 4 << 20;

  private final DType dtype;
  private final int width;
  private final UnsafeArrayData array = new UnsafeArrayData();
  private long[] words = {};
  private @Nullable ByteBuffer gpuChunk;

  public SqlArray(DType dtype) {
    this.dtype = dtype;
    this.width = SqlValues.typeOf(dtype).defaultSize();
  }

  public static long bytesFor(DType dtype, long length) {
    return bytesFor(SqlValues.typeOf(dtype).defaultSize(), length);
  }

  private static long bytesFor(int width, long length) {
    return UnsafeArrayData.calculateHeaderPortionInBytes(length)
        + Sizes.roundUp(length * width, Long.BYTES);
  }

  public UnsafeArrayData row(MappedArray source, long row) {
    long bytes = source.stored().rowBytes();
    long address = source.address() + Objects.checkIndex(row, source.stored().rows()) * bytes;
    long length = bytes / dtype.bytes();
    copy(address, resize(length), length);
    return array;
  }

  public UnsafeArrayData of(Tensor tensor) {
    long start = resize(tensor.length());
    if (!tensor.onGpu()) {
      copy(tensor.address(), start, tensor.length());
      return array;
    }
    for (long done = 0; done < tensor.length(); ) {
      ByteBuffer chunk = gpuChunk(tensor.bytes());
      tensor.copyTo(done * dtype.bytes(), chunk);
      long count = chunk.flip().remaining() / dtype.bytes();
      copy(Memory.addressOf(chunk), start + done * width, count);
      done += count;
    }
    return array;
  }

  private ByteBuffer gpuChunk(long bytes) {
    int wanted = (int) Math.min(GPU_CHUNK_BYTES, Long.highestOneBit(bytes) * 2);
    if (gpuChunk == null || gpuChunk.capacity() < wanted) {
      gpuChunk = ByteBuffer.allocateDirect(wanted);
    }
    return gpuChunk.clear();
  }

  /** Returns the first element's offset in {@link #words}. */
  private long resize(long length) {
    int bytes = Math.toIntExact(bytesFor(width, length));
    int header = (int) UnsafeArrayData.calculateHeaderPortionInBytes(length);
    int count = bytes / Long.BYTES;
    if (words.length < count) {
      // With room to spare, since batches differ a little in size.
      words = new long[count + count / 16];
    }
    // Spark compares and hashes the padding too.
    words[count - 1] = 0;
    Arrays.fill(words, 0, header / Long.BYTES, 0);
    words[0] = length;
    array.pointTo(words, Platform.LONG_ARRAY_OFFSET, bytes);
    return (long) Platform.LONG_ARRAY_OFFSET + header;
  }

  private void copy(long from, long to, long count) {
    if (width == dtype.bytes()) {
      Platform.copyMemory(null, from, words, to, count * width);
    } else if (dtype == DType.UINT8) {
      for (long i = 0; i < count; i++) {
        Platform.putShort(words, to + i * width, (short) Elements.getLong(DType.UINT8, from, i));
      }
    } else {
      for (long i = 0; i < count; i++) {
        Platform.putFloat(words, to + i * width, (float) Elements.getDouble(dtype, from, i));
      }
    }
  }
}
