package io.graphfeed.preprocess.internal.text;

import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.source.InputFiles;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The lines that start after byte {@code start}, or at 0, and no later than {@code end}. */
public record Span(InputFiles.File file, long start, long end) implements Serializable {
  public static Span whole(InputFiles.File file) {
    return new Span(file, 0, Long.MAX_VALUE);
  }

  /** A span for each file, or for each run of bytes of a large one. */
  public static List<Span> all(
      Run run, Configuration conf, List<InputFiles.File> files, TextOptions options) {
    long spanBytes = 2 * run.workspace().taskBytes();
    List<Span> spans = new ArrayList<>();
    for (InputFiles.File file : files) {
      if (file.bytes() <= spanBytes || !TextStreams.canSeek(conf, file, options)) {
        spans.add(whole(file));
      } else {
        for (long start = 0; start < file.bytes(); start += spanBytes) {
          spans.add(new Span(file, start, start + spanBytes));
        }
      }
    }
    return spans;
  }

  boolean isWhole() {
    return start == 0 && end == Long.MAX_VALUE;
  }
}
