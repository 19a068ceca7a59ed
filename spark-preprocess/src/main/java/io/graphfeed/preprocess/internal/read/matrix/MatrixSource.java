package io.graphfeed.preprocess.internal.read.matrix;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.ColumnResolver;
import io.graphfeed.preprocess.internal.read.DeclaredNodes;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.RowCursor;
import io.graphfeed.preprocess.internal.read.TableScan;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import io.graphfeed.preprocess.internal.read.text.TextStreams;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** A MatrixMarket coordinate file, as a table of {@code row}, {@code column} and {@code value}. */
public final class MatrixSource implements TableSource {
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
  public Optional<DeclaredNodes> declaredNodes() {
    return Optional.of(new DeclaredNodes(header.rows(), header.columns()));
  }

  @Override
  public Selected select(List<Field> fields) {
    int[][] columns = new ColumnResolver(name(), header.names()).of(fields);
    MatrixHeader shape = header;
    TextOptions chosen = options;
    TableScan.PartOpener<FileSplit> opener =
        (shared, split) -> new MatrixRows(shared, split, chosen, shape, columns);
    return new Selected() {
      @Override
      public <R> List<R> scan(JobContext run, Scanner<R> scanner) {
        List<FileSplit> splits =
            TextStreams.splits(conf, List.of(file), options, run.workspace().taskBytes());
        TableScan<R> scan = TableScan.ofSplits(run, conf, splits, opener, scanner);
        requireDeclared(scan.extents().stream().mapToLong(RowCursor.Extent::entries).sum());
        return scan.results();
      }
    };
  }

  private void requireDeclared(long entries) {
    if (entries != header.entries()) {
      throw new BadInputException(
          name(),
          "its size line declares %d entries, but it has %d%s"
              .formatted(
                  header.entries(),
                  entries,
                  entries < header.entries() ? "; is it cut short?" : ""));
    }
  }
}
