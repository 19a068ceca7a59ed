package io.graphfeed.preprocess.internal.source;

import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.text.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Chosen columns of Parquet files, read by {@link ParquetRecords}.
 *
 * @param partitions the chosen columns that come from the names of folders
 */
record ParquetScan(
    Configuration conf,
    String name,
    List<InputFiles.File> files,
    FrameColumn[][] columns,
    List<String> partitions)
    implements Source.Selected {

  @Override
  public <R> List<R> scan(Run run, Source.Scanner<R> scanner) {
    long spanBytes = 2 * run.workspace().taskBytes();
    List<Span> spans = new ArrayList<>();
    for (InputFiles.File file : files) {
      for (long start = 0; start < file.bytes(); start += spanBytes) {
        spans.add(new Span(file, start, start + spanBytes));
      }
    }
    String table = name;
    FrameColumn[][] chosen = columns;
    List<String> folders = partitions;
    Scan.PartOpener<Span> opener =
        (shared, span) -> new FrameRows(open(shared, span, folders), table, chosen, Format.PARQUET);
    return Scan.ofSpans(run, conf, spans, opener, scanner).results();
  }

  private static ParquetRecords open(Configuration conf, Span span, List<String> partitions) {
    try {
      return new ParquetRecords(conf, span, partitions);
    } catch (IOException | RuntimeException e) {
      throw ReadFailures.of(span.file().name(), Format.PARQUET, e);
    }
  }
}
