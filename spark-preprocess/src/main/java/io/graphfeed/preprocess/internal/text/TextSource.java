package io.graphfeed.preprocess.internal.text;

import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.source.Field;
import io.graphfeed.preprocess.internal.source.InputFiles;
import io.graphfeed.preprocess.internal.source.Scan;
import io.graphfeed.preprocess.internal.source.Source;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Delimited text files, each with a layout of its own. */
public record TextSource(
    Configuration conf, String name, List<InputFiles.File> files, TextOptions options)
    implements Source {

  @Override
  public Selected select(List<Field> fields) {
    String note = describeFirst(fields);
    return new Selected() {
      @Override
      public <R> List<R> scan(Run run, Scanner<R> scanner) {
        run.note(note);
        return scanAll(run, fields, scanner);
      }
    };
  }

  /** Checks the fields against the first file that has any lines. */
  private String describeFirst(List<Field> fields) {
    for (InputFiles.File file : files) {
      Layout layout = Layout.of(conf, file, options, fields);
      if (layout.width() > 0) {
        layout.refuseRowNumbersAsIds(file, fields);
        return file.name() + ": " + layout.description();
      }
    }
    return name + ": no rows";
  }

  private <R> List<R> scanAll(Run run, List<Field> fields, Scanner<R> scanner) {
    TextOptions chosen = options;
    return Scan.ofSpans(
            run,
            conf,
            Span.all(run, conf, files, options),
            (shared, span) -> new TextRows(shared, span, chosen, fields),
            scanner)
        .results();
  }
}
