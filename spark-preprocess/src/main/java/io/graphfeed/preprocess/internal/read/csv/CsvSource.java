package io.graphfeed.preprocess.internal.read.csv;

import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableScan;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Delimited text files, each with a layout of its own. */
public record CsvSource(
    Configuration conf, String name, List<InputFiles.File> files, TextOptions options)
    implements TableSource {

  @Override
  public Selected select(List<Field> given) {
    List<Field> fields = firstLayout(given).map(first -> first.named(given)).orElse(given);
    return new Selected() {
      @Override
      public <R> List<R> scan(JobContext run, Scanner<R> scanner) {
        List<FileSplit> parts = FileSplit.all(run, conf, files, options);
        try {
          return scanAll(run, parts, fields, scanner);
        } catch (Exception e) {
          // Spark's own are checked, but undeclared.
          if (!QuotedLineBreakException.caused(e)) {
            throw e;
          }
          run.note(name + ": quoted cells have line breaks, so one task reads each file");
          return scanAll(run, files.stream().map(FileSplit::whole).toList(), fields, scanner);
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

  private <R> List<R> scanAll(
      JobContext run, List<FileSplit> spans, List<Field> fields, Scanner<R> scanner) {
    TextOptions chosen = options;
    return TableScan.ofSpans(
            run, conf, spans, (shared, span) -> new CsvRows(shared, span, chosen, fields), scanner)
        .results();
  }
}
