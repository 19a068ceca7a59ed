package io.graphfeed.preprocess.internal.read.npy;

import io.graphfeed.dataset.internal.format.NpyHeader;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;

/** An input {@code .npy} file, from which ranges of rows are read. */
public record NpyInput(InputFiles.File file, NpyHeader header) implements Serializable {
  public static NpyInput open(Configuration conf, InputFiles.File file) {
    try (InputStream in = file.open(conf)) {
      NpyInput input = new NpyInput(file, NpyHeader.read(in));
      long expected = input.header.dataOffset() + input.header.dataBytes();
      if (file.bytes() < expected) {
        throw input.error("it is cut short at %d of %d bytes".formatted(file.bytes(), expected));
      }
      if (input.header.fortranOrder() && input.header.shape().length > 2) {
        throw input.error("save it in C order, with numpy.ascontiguousarray");
      }
      return input;
    } catch (IOException e) {
      throw InputFiles.unreadable(file.name(), e);
    }
  }

  /** A matrix's columns as its rows. */
  NpyInput transposed() {
    long[] shape = {header.shape()[1], header.shape()[0]};
    return new NpyInput(
        file, new NpyHeader(header.dtype(), shape, !header.fortranOrder(), header.dataOffset()));
  }

  /** The number of values in a row. */
  long width() {
    return header.rowBytes() / header.dtype().bytes();
  }

  public long rows() {
    return header.shape()[0];
  }

  public void require(boolean condition, String expected) {
    if (!condition) {
      throw error("expected " + expected);
    }
  }

  public BadInputException error(String problem) {
    return new BadInputException(file.name() + ", " + header.describe(), problem);
  }

  public boolean holdsIntegers() {
    return !header.dtype().isFloatingPoint();
  }

  /** Rows in C order. */
  public byte[] readRows(Configuration conf, long first, int count) {
    int size = header.dtype().bytes();
    int width = Math.toIntExact(width());
    byte[] rows = new byte[Math.multiplyExact(Math.multiplyExact(count, width), size)];
    try (FSDataInputStream in = file.open(conf)) {
      if (!header.fortranOrder()) {
        in.seek(header.dataOffset() + first * width * size);
        in.readFully(rows);
        return rows;
      }
      byte[] values = new byte[count * size];
      for (int column = 0; column < width; column++) {
        in.seek(header.dataOffset() + (column * rows() + first) * size);
        in.readFully(values);
        for (int row = 0; row < count; row++) {
          System.arraycopy(values, row * size, rows, (row * width + column) * size, size);
        }
      }
      return rows;
    } catch (IOException e) {
      throw InputFiles.unreadable(file.name(), e);
    }
  }

  /** Decodes what was read from an array of integers. */
  public long[] integers(byte[] bytes) {
    long[] values = new long[bytes.length / header.dtype().bytes()];
    NpyBlock block = new NpyBlock(this, bytes);
    for (int i = 0; i < values.length; i++) {
      values[i] = block.integer(i);
    }
    return values;
  }
}
