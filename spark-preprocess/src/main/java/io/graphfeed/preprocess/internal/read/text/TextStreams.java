package io.graphfeed.preprocess.internal.read.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.List;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;

/** Opens a text file as UTF-8, whatever its compression and encoding. */
public final class TextStreams {
  private TextStreams() {}

  /** Cuts files for tasks. One that is compressed, or not in UTF-8, can only be read whole. */
  public static List<FileSplit> splits(
      Configuration conf, List<InputFiles.File> files, TextOptions options, long taskBytes) {
    return FileSplit.of(files, taskBytes, file -> canSeek(conf, file, options));
  }

  private static boolean canSeek(Configuration conf, InputFiles.File file, TextOptions options) {
    try (FSDataInputStream raw = file.open(conf)) {
      return options.isUtf8() && Compression.of(conf, file.path(), raw) == null;
    } catch (IOException e) {
      throw InputFiles.unreadable(file.name(), e);
    }
  }

  /** {@code start} is 0 unless the file {@link #canSeek}. */
  static InputStream open(Configuration conf, InputFiles.File file, long start, TextOptions options)
      throws IOException {
    FSDataInputStream raw = file.open(conf);
    try {
      Compression.Decoder decoder = start > 0 ? null : Compression.of(conf, file.path(), raw);
      raw.seek(start);
      InputStream bytes = decoder == null ? raw : decoder.open(raw);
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
}
