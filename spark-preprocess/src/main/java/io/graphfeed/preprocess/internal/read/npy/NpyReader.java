package io.graphfeed.preprocess.internal.read.npy;

import io.graphfeed.preprocess.internal.read.file.InputFiles;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads an array's rows a block at a time, in C order. */
public final class NpyReader implements AutoCloseable {
  private final Configuration conf;
  private final NpyInput array;

  /** In Fortran order, packed bytes need a stream for each column. */
  private final @Nullable InputStream[] streams;

  private long row;

  public NpyReader(Configuration conf, NpyInput array, long firstRow) {
    this.conf = conf;
    this.array = array;
    this.row = firstRow;
    streams = new InputStream[array.header().fortranOrder() ? Math.toIntExact(array.width()) : 1];
  }

  public NpyBlock next(int count) {
    int size = array.header().dtype().bytes();
    int width = Math.toIntExact(array.width());
    byte[] rows = new byte[Math.multiplyExact(Math.multiplyExact(count, width), size)];
    try {
      if (!array.header().fortranOrder()) {
        read(0, row * width * size, rows);
      } else {
        byte[] values = new byte[count * size];
        for (int column = 0; column < width; column++) {
          read(column, (column * array.rows() + row) * size, values);
          for (int at = 0; at < count; at++) {
            System.arraycopy(values, at * size, rows, (at * width + column) * size, size);
          }
        }
      }
    } catch (IOException e) {
      throw InputFiles.unreadable(array.name(), e);
    }
    row += count;
    return new NpyBlock(array, rows);
  }

  private void read(int column, long offset, byte[] out) throws IOException {
    InputStream in = streams[column];
    if (in == null) {
      in = array.open(conf, array.header().dataOffset() + offset);
      streams[column] = in;
    }
    new DataInputStream(in).readFully(out);
    if (array.seeks() && array.header().fortranOrder()) {
      streams[column] = null;
      in.close();
    }
  }

  @Override
  public void close() {
    IOUtils.closeStreams(streams);
  }
}
