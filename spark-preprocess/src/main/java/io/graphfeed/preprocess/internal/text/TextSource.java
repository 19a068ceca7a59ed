package io.graphfeed.preprocess.internal.text;

import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.source.Field;
import io.graphfeed.preprocess.internal.source.InputFiles;
import io.graphfeed.preprocess.internal.source.Scan;
import io.graphfeed.preprocess.internal.source.Source;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Text files, with a task for each file or each run of bytes of a large one. */
public record TextSource(
    Configuration conf, String name, List<InputFiles.File> files, TextOptions options)
    implements Source {

  /** The lines that start after byte {@code start}, or at 0, and no later than {@code end}. */
  record Span(InputFiles.File file, long start, long end) implements Serializable {
    static Span whole(InputFiles.File file) {
      return new Span(file, 0, Long.MAX_VALUE);
    }

    boolean isWhole() {
      return start == 0 && end == Long.MAX_VALUE;
    }
  }

  @Override
  public Selected select(List<Field> fields) {
    Layout first = Layout.of(conf, files.get(0), options, fields);
    return new Selected() {
      @Override
      public <R> List<R> scan(Run run, Scanner<R> scanner) {
        run.note(files.get(0).name() + ": " + first.description());
        return scanAll(run, fields, scanner);
      }
    };
  }

  private <R> List<R> scanAll(Run run, List<Field> fields, Scanner<R> scanner) {
    TextOptions chosen = options;
    return Scan.ofParts(
            run,
            conf,
            spans(2 * run.workspace().taskBytes()),
            (shared, span) -> new TextRows(shared, span, chosen, fields),
            scanner)
        .results();
  }

  private List<Span> spans(long spanBytes) {
    List<Span> spans = new ArrayList<>();
    for (InputFiles.File file : files) {
      if (file.bytes() <= spanBytes || !Lines.canSeek(conf, file, options)) {
        spans.add(Span.whole(file));
      } else {
        for (long start = 0; start < file.bytes(); start += spanBytes) {
          spans.add(new Span(file, start, start + spanBytes));
        }
      }
    }
    return spans;
  }
}
