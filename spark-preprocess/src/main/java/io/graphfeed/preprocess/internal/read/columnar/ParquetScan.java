package io.graphfeed.preprocess.internal.read.columnar;

import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.TableScan;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.file.FileFormat;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.file.ReadFailures;
import io.graphfeed.preprocess.internal.read.frame.FrameColumn;
import io.graphfeed.preprocess.internal.read.frame.FrameRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Chosen columns of Parquet files, read by {@link ParquetRowIterator}.
 *
 * @param partitions the chosen columns that come from the names of folders
 */
record ParquetScan(
    Configuration conf,
    String name,
    List<InputFiles.File> files,
    FrameColumn[][] columns,
    List<String> partitions)
    implements TableSource.Selected {

  @Override
  public <R> List<R> scan(JobContext run, TableSource.Scanner<R> scanner) {
    long spanBytes = 2 * run.workspace().taskBytes();
    List<FileSplit> spans = new ArrayList<>();
    for (InputFiles.File file : files) {
      for (long start = 0; start < file.bytes(); start += spanBytes) {
        spans.add(new FileSplit(file, start, start + spanBytes));
      }
    }
    String table = name;
    FrameColumn[][] chosen = columns;
    List<String> folders = partitions;
    TableScan.PartOpener<FileSplit> opener =
        (shared, span) ->
            new FrameRows(open(shared, span, folders), table, chosen, FileFormat.PARQUET);
    return TableScan.ofSpans(run, conf, spans, opener, scanner).results();
  }

  private static ParquetRowIterator open(
      Configuration conf, FileSplit span, List<String> partitions) {
    try {
      return new ParquetRowIterator(conf, span, partitions);
    } catch (IOException | RuntimeException e) {
      throw ReadFailures.of(span.file().name(), FileFormat.PARQUET, e);
    }
  }
}
