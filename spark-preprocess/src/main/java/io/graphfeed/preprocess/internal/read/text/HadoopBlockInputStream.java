package io.graphfeed.preprocess.internal.read.text;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Hadoop's container for Snappy and LZ4, as Spark writes it. A block is its decoded length, and
 * then chunks that each start with their own packed length. It may end only between blocks.
 */
final class HadoopBlockInputStream extends InputStream {
  interface ChunkDecoder {
    byte[] decode(byte[] packed, int mostBytes) throws IOException;
  }

  // Hadoop's chunks are 256 KiB by default. A damaged length must not exhaust the heap.
  private static final int MAX_CHUNK_BYTES = 64 << 20;

  private final DataInputStream in;
  private final ChunkDecoder decoder;
  private ByteArrayInputStream chunk = new ByteArrayInputStream(new byte[0]);
  private int leftInBlock;

  HadoopBlockInputStream(InputStream packed, ChunkDecoder decoder) {
    this.in = new DataInputStream(new BufferedInputStream(packed));
    this.decoder = decoder;
  }

  @Override
  public int read() throws IOException {
    return fill() ? chunk.read() : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    return fill() ? chunk.read(into, offset, length) : -1;
  }

  private boolean fill() throws IOException {
    while (chunk.available() == 0) {
      if (leftInBlock == 0) {
        in.mark(1);
        if (in.read() < 0) {
          return false;
        }
        in.reset();
        leftInBlock = in.readInt();
      } else {
        int length = in.readInt();
        if (leftInBlock < 0 || length <= 0 || length > MAX_CHUNK_BYTES) {
          throw new IOException("it is damaged, or not in Hadoop's format");
        }
        byte[] packed = new byte[length];
        in.readFully(packed);
        chunk =
            new ByteArrayInputStream(
                decoder.decode(packed, Math.min(leftInBlock, MAX_CHUNK_BYTES)));
        leftInBlock -= chunk.available();
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
