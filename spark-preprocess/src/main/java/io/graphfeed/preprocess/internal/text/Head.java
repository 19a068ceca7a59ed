package io.graphfeed.preprocess.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.source.InputFiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A file's first lines.
 *
 * @param lines those that are neither blank nor comments
 * @param lastComment the comment above the first of them, less its marks: it may name the columns
 */
record Head(List<Line> lines, @Nullable Line lastComment) {
  private static final int MAX_LINES = 200;
  private static final int MAX_BYTES = 4 << 20;

  record Line(long number, long offset, byte[] bytes) {
    String text() {
      return new String(bytes, UTF_8);
    }

    /** NumPy wraps a long array, and its later lines would outvote the rows. */
    boolean endsInArray() {
      String text = text();
      return text.lastIndexOf("\"[") > text.lastIndexOf("]\"");
    }
  }

  static Head read(Configuration conf, InputFiles.File file, TextOptions options) {
    List<Line> plain = new ArrayList<>();
    List<Line> marked = new ArrayList<>();
    Line lastComment = null;
    long bytes = 0;
    try (Lines lines = new Lines(conf, Span.whole(file), options)) {
      for (long number = 1;
          plain.size() < MAX_LINES && bytes < MAX_BYTES && lines.next();
          number++) {
        Line line =
            new Line(
                number,
                lines.offset(),
                Arrays.copyOfRange(lines.bytes(), lines.start(), lines.end()));
        String text = line.text();
        refuseOtherFormats(file, text);
        Comments.Kind kind = Comments.kindOf(line.bytes, 0, line.bytes.length, options);
        bytes += kind == Comments.Kind.COMMENT ? 0 : line.bytes.length;
        if (text.startsWith(" ") && !plain.isEmpty() && plain.get(plain.size() - 1).endsInArray()) {
          Line above = plain.remove(plain.size() - 1);
          plain.add(new Line(above.number, above.offset, (above.text() + text).getBytes(UTF_8)));
          bytes += above.bytes.length;
        } else if (kind == Comments.Kind.NONE) {
          if (!text.replaceAll("[,;|]", "").isBlank()) {
            plain.add(line);
          }
        } else if (plain.isEmpty()) {
          byte[] unmarked = text.replaceFirst("^[#% ]+", "").getBytes(UTF_8);
          lastComment =
              unmarked.length == 0 ? lastComment : new Line(number, line.offset, unmarked);
          if (kind == Comments.Kind.DOUBTFUL) {
            marked.add(line);
          }
        }
      }
    }
    // Rows that all start with a mark, like hashtags, must reach the reader to be reported.
    return plain.isEmpty() ? new Head(marked, null) : new Head(plain, lastComment);
  }

  private static void refuseOtherFormats(InputFiles.File file, String line) {
    if (line.indexOf('\0') >= 0) {
      throw new BadInputException(
          file.name(), "it is not UTF-8 text; if it is UTF-16, add --encoding UTF-16");
    }
    if (line.startsWith("%%MatrixMarket")) {
      throw new BadInputException(
          file.name(),
          "it is a MatrixMarket file, not delimited text; read it alone, in the format mtx");
    }
  }
}
