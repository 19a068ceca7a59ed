package io.graphfeed.preprocess.internal.read.csv;

import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.SourceColumn;
import io.graphfeed.preprocess.internal.read.TableScan;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import io.graphfeed.preprocess.internal.read.text.TextStreams;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;

/** A table in CSV or other delimited text files, each of which has a layout of its own. */
public record CsvSource(
    Configuration conf, String name, List<InputFiles.File> files, TextOptions options)
    implements TableSource {

  @Override
  public List<SourceColumn> columns(List<Field> known) {
    return firstLayout(known).map(CsvLayout::allColumns).orElse(List.of());
  }

  @Override
  public Selected select(List<Field> given) {
    List<Field> fields = firstLayout(given).map(first -> first.named(given)).orElse(given);
    TextOptions chosen = options;
    TableScan.PartOpener<FileSplit> opener =
        (shared, split) -> new CsvRows(shared, split, chosen, fields);
    return new Selected() {
      @Override
      public <R> List<R> scan(JobContext run, Scanner<R> scanner) {
        List<FileSplit> splits =
            TextStreams.splits(conf, files, options, run.workspace().taskBytes());
        try {
          return TableScan.ofSplits(run, conf, splits, opener, scanner).results();
        } catch (Exception e) {
          // Spark throws checked exceptions that it does not declare.
          if (ExceptionUtils.indexOfType(e, QuotedLineBreakException.class) < 0) {
            throw e;
          }
          run.note(name + ": quoted cells have line breaks, so one task reads each file");
          splits = files.stream().map(FileSplit::whole).toList();
          return TableScan.ofSplits(run, conf, splits, opener, scanner).results();
        }
      }
    };
  }

  @Override
  public String describe(List<Field> fields) {
    return firstLayout(fields).map(first -> first.describe(name, fields)).orElse("no rows");
  }

  /** That of the first file that has any lines. */
  private Optional<CsvLayout> firstLayout(List<Field> fields) {
    return files.stream()
        .map(file -> CsvLayout.of(conf, file, options, fields))
        .filter(layout -> layout.width() > 0)
        .findFirst();
  }
}
