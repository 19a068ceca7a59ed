package io.graphfeed.cli.spark;

import java.io.BufferedInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.spark.SparkConf;
import org.apache.spark.io.CompressionCodec;

/**
 * A Spark compression codec that only buffers. With compression turned off instead, Spark would
 * read a shuffle file with no buffer, and Java's deserialiser asks for a kilobyte at a time.
 */
public final class BufferingCodec implements CompressionCodec {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Spark calls this by name. */
  public BufferingCodec(SparkConf unused) {}

  @Override
  public OutputStream compressedOutputStream(OutputStream out) {
    return out;
  }

  @Override
  public InputStream compressedInputStream(InputStream in) {
    return new BufferedInputStream(in, BUFFER_BYTES);
  }
}
