package io.graphfeed.cli.load;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.NpyHeader;
import io.graphfeed.loader.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.util.List;

/** Writes one array as a {@code .npy} file. */
interface NpyContent {
  void writeTo(OutputStream out) throws IOException;

  /** {@code chunk} is a direct buffer to copy through. */
  static NpyContent of(Tensor tensor, ByteBuffer chunk) {
    return out -> {
      out.write(NpyHeader.padded(tensor.dtype(), tensor.shape()).encode());
      for (long offset = 0; offset < tensor.bytes(); offset += chunk.limit()) {
        tensor.copyTo(offset, chunk.clear());
        Channels.newChannel(out).write(chunk.flip());
      }
    };
  }

  static NpyContent of(long[] integers) {
    return out -> {
      out.write(NpyHeader.padded(DType.INT64, integers.length).encode());
      ByteBuffer data = ByteBuffer.allocate(Math.multiplyExact(integers.length, Long.BYTES));
      data.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(integers);
      out.write(data.array());
    };
  }

  /** As NumPy's strings of one width, which load without a pickle. */
  static NpyContent of(List<String> texts) {
    return out -> {
      int width =
          texts.stream().mapToInt(t -> t.codePointCount(0, t.length())).reduce(1, Math::max);
      out.write(NpyHeader.encodeForStrings(texts.size(), width));
      for (String text : texts) {
        ByteBuffer cell = ByteBuffer.allocate(width * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        text.codePoints().forEach(cell::putInt);
        out.write(cell.array());
      }
    };
  }
}
