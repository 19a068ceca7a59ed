package io.graphfeed.preprocess.internal.matrix;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.source.Columns;
import io.graphfeed.preprocess.internal.source.Cursor;
import io.graphfeed.preprocess.internal.source.Declared;
import io.graphfeed.preprocess.internal.source.Field;
import io.graphfeed.preprocess.internal.source.InputFiles;
import io.graphfeed.preprocess.internal.source.Scan;
import io.graphfeed.preprocess.internal.source.Source;
import io.graphfeed.preprocess.internal.text.Span;
import io.graphfeed.preprocess.internal.text.TextOptions;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** A MatrixMarket coordinate file, as a table of {@code row}, {@code column} and {@code value}. */
public final class MatrixSource implements Source {
  private final Configuration conf;
  private final InputFiles.File file;
  private final TextOptions options;
  private final MatrixHeader header;

  public MatrixSource(
      Configuration conf, String location, List<InputFiles.File> files, TextOptions options) {
    if (files.size() > 1) {
      throw new BadInputException(
          location, "a MatrixMarket table is one file, not " + files.size() + "; name it");
    }
    this.conf = conf;
    this.file = files.get(0);
    this.options = options;
    this.header = MatrixHeader.read(conf, file, options);
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public Optional<Declared> declaredNodes() {
    return Optional.of(new Declared(1, header.rows(), header.columns()));
  }

  @Override
  public Selected select(List<Field> fields) {
    List<String> names = header.names();
    int[][] columns = new Columns(name(), names).of(fields);
    return new Selected() {
      @Override
      public <R> List<R> scan(Run run, Scanner<R> scanner) {
        return scanAll(run, columns, scanner);
      }
    };
  }

  private <R> List<R> scanAll(Run run, int[][] columns, Scanner<R> scanner) {
    MatrixHeader shape = header;
    TextOptions chosen = options;
    Scan<R> scan =
        Scan.ofSpans(
            run,
            conf,
            Span.all(run, conf, List.of(file), options),
            (shared, span) -> new MatrixRows(shared, span, chosen, shape, columns),
            scanner);
    long entries = scan.extents().stream().mapToLong(Cursor.Extent::entries).sum();
    if (entries != header.entries()) {
      throw new BadInputException(
          name(),
          "its size line declares %d entries, but it has %d%s"
              .formatted(
                  header.entries(),
                  entries,
                  entries < header.entries() ? "; is it cut short?" : ""));
    }
    return scan.results();
  }
}
