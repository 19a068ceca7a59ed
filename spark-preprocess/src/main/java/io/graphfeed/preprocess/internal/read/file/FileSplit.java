package io.graphfeed.preprocess.internal.read.file;

import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import io.graphfeed.preprocess.internal.read.text.TextStreams;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The lines that start after byte {@code start}, or at 0, and no later than {@code end}. */
public record FileSplit(InputFiles.File file, long start, long end) implements Serializable {
  public static FileSplit whole(InputFiles.File file) {
    return new FileSplit(file, 0, Long.MAX_VALUE);
  }

  /** A span for each file, or for each run of bytes of a large one. */
  public static List<FileSplit> all(
      JobContext run, Configuration conf, List<InputFiles.File> files, TextOptions options) {
    long spanBytes = 2 * run.workspace().taskBytes();
    List<FileSplit> spans = new ArrayList<>();
    for (InputFiles.File file : files) {
      if (file.bytes() <= spanBytes || !TextStreams.canSeek(conf, file, options)) {
        spans.add(whole(file));
      } else {
        for (long start = 0; start < file.bytes(); start += spanBytes) {
          spans.add(new FileSplit(file, start, start + spanBytes));
        }
      }
    }
    return spans;
  }

  public boolean isWhole() {
    return start == 0 && end == Long.MAX_VALUE;
  }
}
