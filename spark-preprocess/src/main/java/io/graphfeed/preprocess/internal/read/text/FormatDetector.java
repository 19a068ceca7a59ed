package io.graphfeed.preprocess.internal.read.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.file.FileFormat;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;

/** Tells a file's format from its content. */
public final class FormatDetector {
  private static final int START_BYTES = 256;
  // The control byte after the magic tells a truncated Parquet file from text.
  private static final Pattern PARQUET_START = Pattern.compile("PAR1[\\x00-\\x1f&&[^\t\r\n]]");
  private static final Pattern BANNER = Pattern.compile("(?i)\\s*%%?MatrixMarket\\s");
  private static final Pattern OBJECT = Pattern.compile("\\s*\\{\\s*\"[^\"]*\"\\s*:");

  private FormatDetector() {}

  /** By content, or else by name, so that a damaged file is reported as what it should be. */
  public static FileFormat detect(Configuration conf, InputFiles.File file, TextOptions options) {
    return byMagic(conf, file)
        .or(() -> FileFormat.byExtension(file))
        .orElseGet(() -> byFirstLine(conf, file, options));
  }

  private static Optional<FileFormat> byMagic(Configuration conf, InputFiles.File file) {
    try (FSDataInputStream in = file.open(conf)) {
      String start = new String(in.readNBytes(8), ISO_8859_1);
      // A text file could start with these letters, but would not end with them as well.
      if (start.length() == 8 && (start.startsWith("ORC") || start.startsWith("PAR1"))) {
        in.seek(file.bytes() - 4);
        String end = new String(in.readNBytes(4), ISO_8859_1);
        if (end.startsWith(start.substring(0, 3))) {
          return Optional.of(end.startsWith("ORC") ? FileFormat.ORC : FileFormat.PARQUET);
        }
      }
      if (start.startsWith("\u0093NUMPY")) {
        return Optional.of(FileFormat.NPY);
      }
      if (start.startsWith("PK\u0003\u0004")) {
        throw new BadInputException(
            file.name(), "it is a zip archive, such as .npz or .xlsx; unpack or export it first");
      }
      return PARQUET_START.matcher(start).lookingAt()
          ? Optional.of(FileFormat.PARQUET)
          : Optional.empty();
    } catch (IOException e) {
      throw InputFiles.unreadable(file.name(), e);
    }
  }

  private static FileFormat byFirstLine(
      Configuration conf, InputFiles.File file, TextOptions options) {
    try (LineReader lines = new LineReader(conf, FileSplit.whole(file), options)) {
      String start = "";
      while (start.isBlank() && lines.number() < START_BYTES && lines.next()) {
        int length = Math.min(START_BYTES, lines.end() - lines.start());
        start = new String(lines.bytes(), lines.start(), length, ISO_8859_1);
      }
      if (BANNER.matcher(start).lookingAt()) {
        return FileFormat.MTX;
      }
      return OBJECT.matcher(start).lookingAt() ? FileFormat.JSONL : FileFormat.TEXT;
    }
  }
}
