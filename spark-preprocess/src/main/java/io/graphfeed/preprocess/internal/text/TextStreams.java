package io.graphfeed.preprocess.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.source.InputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/** Opens a text file as UTF-8, whatever its compression and encoding. */
final class TextStreams {
  private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};

  private TextStreams() {}

  static boolean canSeek(Configuration conf, InputFiles.File file, TextOptions options) {
    try (FSDataInputStream raw = file.open(conf)) {
      return options.isUtf8() && codec(conf, file, raw) == null;
    } catch (IOException e) {
      throw InputFiles.unreadable(file.name(), e);
    }
  }

  /** {@code start} is 0 unless the file {@link #canSeek}. */
  static InputStream open(Configuration conf, InputFiles.File file, long start, TextOptions options)
      throws IOException {
    FSDataInputStream raw = file.open(conf);
    try {
      CompressionCodec codec = start > 0 ? null : codec(conf, file, raw);
      raw.seek(start);
      InputStream bytes = codec == null ? raw : codec.createInputStream(raw);
      return options.isUtf8()
          ? bytes
          : ReaderInputStream.builder()
              .setReader(
                  new InputStreamReader(bytes, Charset.forName(options.encoding()).newDecoder()))
              .setCharset(UTF_8)
              .get();
    } catch (IOException | RuntimeException e) {
      raw.close();
      throw e;
    }
  }

  private static @Nullable CompressionCodec codec(
      Configuration conf, InputFiles.File file, InputStream raw) throws IOException {
    CompressionCodecFactory codecs = new CompressionCodecFactory(conf);
    return Arrays.equals(raw.readNBytes(GZIP_MAGIC.length), GZIP_MAGIC)
        ? codecs.getCodecByName("gzip")
        : codecs.getCodec(new Path(file.path()));
  }
}
