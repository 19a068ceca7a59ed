package io.graphfeed.preprocess.internal.text;

import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.source.Field;
import io.graphfeed.preprocess.internal.source.InputFiles;
import io.graphfeed.preprocess.internal.source.Scan;
import io.graphfeed.preprocess.internal.source.Source;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Delimited text files, each with a layout of its own. */
public record TextSource(
    Configuration conf, String name, List<InputFiles.File> files, TextOptions options)
    implements Source {

  @Override
  public Selected select(List<Field> given) {
    List<Field> fields = firstLayout(given).map(first -> first.named(given)).orElse(given);
    return new Selected() {
      @Override
      public <R> List<R> scan(Run run, Scanner<R> scanner) {
        List<Span> parts = Span.all(run, conf, files, options);
        try {
          return scanAll(run, parts, fields, scanner);
        } catch (Exception e) {
          // Spark's own are checked, but undeclared.
          if (!QuotedLineBreak.caused(e)) {
            throw e;
          }
          run.note(name + ": quoted cells have line breaks, so one task reads each file");
          return scanAll(run, files.stream().map(Span::whole).toList(), fields, scanner);
        }
      }
    };
  }

  @Override
  public String describe(List<Field> fields) {
    return firstLayout(fields).map(first -> first.describe(name, fields)).orElse("no rows");
  }

  /** That of the first file that has any lines. */
  private Optional<Layout> firstLayout(List<Field> fields) {
    return files.stream()
        .map(file -> Layout.of(conf, file, options, fields))
        .filter(layout -> layout.width() > 0)
        .findFirst();
  }

  private <R> List<R> scanAll(Run run, List<Span> spans, List<Field> fields, Scanner<R> scanner) {
    TextOptions chosen = options;
    return Scan.ofSpans(
            run, conf, spans, (shared, span) -> new TextRows(shared, span, chosen, fields), scanner)
        .results();
  }
}
