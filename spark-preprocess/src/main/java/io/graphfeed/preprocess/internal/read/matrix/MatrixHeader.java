package io.graphfeed.preprocess.internal.read.matrix;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.text.LineReader;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import io.graphfeed.preprocess.internal.spec.RowRules;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/**
 * A MatrixMarket file's banner and size line.
 *
 * @param sizeOffset where the size line starts
 */
record MatrixHeader(
    boolean hasValues, Symmetry symmetry, long rows, long columns, long entries, long sizeOffset)
    implements Serializable {

  enum Symmetry {
    GENERAL,
    SYMMETRIC,
    SKEW_SYMMETRIC
  }

  private static final Pattern BANNER =
      Pattern.compile("%%?matrixmarket\\s+(\\S+)\\s+(\\S+)\\s+(\\S+)\\s+(\\S+)");
  private static final Pattern SIZE = Pattern.compile("(\\d{1,18})\\s+(\\d{1,18})\\s+(\\d{1,18})");

  static MatrixHeader read(Configuration conf, InputFiles.File file, TextOptions options) {
    try (LineReader lines = new LineReader(conf, FileSplit.whole(file), options)) {
      String first = "";
      while (first.isEmpty() && lines.next()) {
        first = lines.text().strip();
      }

      Matcher banner = BANNER.matcher(first.toLowerCase(Locale.ROOT));
      if (!banner.matches()) {
        throw lines.error(
            Rows.quote(first)
                + " is not a banner like '%%MatrixMarket matrix coordinate real general'");
      }
      choice(lines, banner.group(1), "matrix");
      choice(lines, banner.group(2), "coordinate");
      boolean hasValues = choice(lines, banner.group(3), "pattern", "real", "integer") > 0;
      int symmetry = choice(lines, banner.group(4), "general", "symmetric", "skew-symmetric");
      while (lines.next()) {
        String line = lines.text().strip();
        if (!line.isEmpty() && !line.startsWith("%")) {
          return sized(lines, line, hasValues, Symmetry.values()[symmetry]);
        }
      }
      throw new BadInputException(file.name(), "it has no size line");
    }
  }

  private static int choice(LineReader lines, String word, String... supported) {
    int index = List.of(supported).indexOf(word);
    if (index < 0) {
      throw lines.error(
          "a MatrixMarket file of the kind %s cannot be read as edges; it must be %s"
              .formatted(Rows.quote(word), String.join(" or ", supported)));
    }
    return index;
  }

  private static MatrixHeader sized(
      LineReader at, String line, boolean hasValues, Symmetry symmetry) {
    Matcher size = SIZE.matcher(line);
    if (!size.matches()) {
      throw at.error(Rows.quote(line) + " is not a size line of rows, columns and entries");
    }
    long rows = Long.parseLong(size.group(1));
    long columns = Long.parseLong(size.group(2));
    if (Math.max(rows, columns) > RowRules.MAX_NODES) {
      throw at.error(
          "the size line declares %d nodes, and a dataset has at most 2^40"
              .formatted(Math.max(rows, columns)));
    }
    if (symmetry != Symmetry.GENERAL && rows != columns) {
      throw at.error("a symmetric matrix is square, not %d by %d".formatted(rows, columns));
    }
    return new MatrixHeader(
        hasValues, symmetry, rows, columns, Long.parseLong(size.group(3)), at.offset());
  }

  List<String> names() {
    return List.of("row", "column", "value").subList(0, hasValues ? 3 : 2);
  }
}
