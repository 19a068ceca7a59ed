package io.graphfeed.preprocess.internal.read.csv;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.file.FileFormat;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.text.FormatDetector;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.SparkSession;
import scala.Option;

/** A text file with a node's id, or an edge's two, on each line. Reading it starts no Spark. */
public final class IdFile {
  private final Configuration conf;
  private final InputFiles.File file;
  private final List<Field> fields;
  private final TextOptions options;
  private final CsvLayout layout;
  private final boolean headerStated;

  /** With no {@code columns}, a line has only ids: {@code width} of them, or either if it is 0. */
  public IdFile(
      Configuration conf, String location, TextOptions given, List<String> columns, int width) {
    this.conf = conf;
    file = onlyFile(location, given);
    headerStated = given.header() != null;
    CsvSample sample = CsvSample.read(conf, file, given);
    List<CsvSample.Line> lines = sample.lines();
    if (lines.isEmpty()) {
      throw new BadInputException(file.name(), "it has no ids");
    }
    // Titles and headers come first, so the later lines show what a row is like.
    List<CsvSample.Line> rows = lines.subList(lines.size() / 2, lines.size());
    char delimiter = sample.delimiter();
    boolean oneId = columns.isEmpty() && (width == 1 || usualWidth(sample, rows, delimiter) == 1);
    if (oneId
        && given.delimiter() == null
        && delimiter == CellSplitter.WHITESPACE
        && hasWords(rows)) {
      // An id such as New York is the whole line.
      delimiter = '\t';
    }
    List<String> chosen =
        columns.isEmpty() ? defaults(usualWidth(sample, rows, delimiter), width) : columns;
    fields = chosen.stream().map(Field::id).toList();
    options = settleHeader(given.with(given.header(), delimiter));
    layout = CsvLayout.of(conf, file, options, fields);
    if (columns.isEmpty() && layout.header() != null && layout.columnName(0).isEmpty()) {
      throw new BadInputException(
          file.name(),
          "its first column has no name, like a row index; choose with --seed-columns");
    }
  }

  /** For a file on this host. */
  public static Configuration localSettings() {
    Configuration conf = new Configuration();
    // Hadoop's cache of file systems asks who the user is, in a way that fails from Java 23.
    conf.setBoolean("fs.file.impl.disable.cache", true);
    return conf;
  }

  /** A running session's settings, or else these added to those that spark-submit passed. */
  public static Configuration remoteSettings(Map<String, String> sparkSettings) {
    for (Option<SparkSession> session :
        List.of(SparkSession.getActiveSession(), SparkSession.getDefaultSession())) {
      if (session.isDefined() && !session.get().sparkContext().isStopped()) {
        return session.get().sessionState().newHadoopConf();
      }
    }
    SparkConf spark = new SparkConf();
    sparkSettings.forEach(spark::set);
    return SparkHadoopUtil.get().newConfiguration(spark);
  }

  private InputFiles.File onlyFile(String location, TextOptions given) {
    List<InputFiles.File> files = InputFiles.list(conf, location);
    if (files.size() > 1) {
      throw new BadInputException(location, "it is " + files.size() + " files; join them in one");
    }
    FileFormat format = FormatDetector.detect(conf, files.get(0), given);
    if (format != FileFormat.TEXT) {
      throw new BadInputException(
          location,
          "it is in the format %s; export the ids as text, with a seed on each line"
              .formatted(format.name().toLowerCase(Locale.ROOT)));
    }
    return files.get(0);
  }

  private static int usualWidth(CsvSample sample, List<CsvSample.Line> rows, char delimiter) {
    CellSplitter cells = new CellSplitter(delimiter, sample.quotes(), 0);
    return DelimiterDetector.usualWidth(rows.stream().map(cells::filledCount).toList());
  }

  private static boolean hasWords(List<CsvSample.Line> rows) {
    return rows.stream().anyMatch(row -> row.text().chars().anyMatch(Character::isLetter));
  }

  private List<String> defaults(int found, int wanted) {
    if (wanted == 0 ? found != 1 && found != 2 : found != wanted) {
      String expected =
          switch (wanted) {
            case 1 -> "a node has one id";
            case 2 -> "an edge has two ids";
            default -> "a node has one id and an edge two";
          };
      throw new BadInputException(
          file.name(),
          "%s, but most lines have %d; choose with --seed-columns, or check --delimiter"
              .formatted(expected, found));
    }
    return found == 1 ? List.of(Field.NODE) : List.of(Field.SOURCE, Field.DESTINATION);
  }

  /**
   * A first line that could be a header or a row is a row. In a list of distinct text ids it always
   * could, and if it was a header after all, it is refused as an id that the graph lacks.
   */
  private TextOptions settleHeader(TextOptions given) {
    if (given.header() != null || namesColumns()) {
      return given;
    }
    try {
      CsvLayout.of(conf, file, given, fields);
      return given;
    } catch (BadInputException e) {
      // If the error was not about the header, the next attempt throws it again.
      return given.with(false, given.delimiter());
    }
  }

  private boolean namesColumns() {
    return fields.stream().anyMatch(field -> !field.names().isEmpty());
  }

  /** The ids on a line. */
  public int width() {
    return fields.size();
  }

  /** The names above the ids, if a line was taken for a header without being told to. */
  public List<String> guessedHeader() {
    return headerStated || layout.header() == null || namesColumns()
        ? List.of()
        : Arrays.stream(layout.columns()).map(column -> layout.columnName(column[0])).toList();
  }

  /** Says how the first line was taken, if that was a guess. */
  public String headerNote() {
    CsvSample.Line header = layout.header();
    if (header != null) {
      return ", below the header on line %d, in %s"
          .formatted(
              header.number(),
              Arrays.stream(layout.columns())
                  .map(column -> Rows.quote(layout.columnName(column[0])))
                  .collect(Collectors.joining(" and ")));
    }
    return !headerStated && options.header() != null
        ? ", its first line among them (if that is a header, add --header)"
        : "";
  }

  /** Passes each line's ids, in an array that is reused. */
  public void forEach(Consumer<String[]> action) {
    String[] ids = new String[width()];
    Id id = new Id();
    try (CsvRows rows = new CsvRows(conf, FileSplit.whole(file), options, fields)) {
      while (rows.next()) {
        Arrays.setAll(
            ids,
            field -> {
              if (!rows.id(field, id)) {
                throw rows.error(field, "the id is missing");
              }
              return id.toString();
            });
        action.accept(ids);
      }
    }
  }
}
