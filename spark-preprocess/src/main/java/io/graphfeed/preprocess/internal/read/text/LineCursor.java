package io.graphfeed.preprocess.internal.read.text;

import io.graphfeed.preprocess.internal.read.RowCursor;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import org.apache.hadoop.conf.Configuration;

/** A cursor over a span in which each row stands on one line. */
public abstract class LineCursor extends RowCursor {
  protected final LineReader lines;
  private final String file;

  protected LineCursor(Configuration conf, FileSplit span, TextOptions options) {
    this.file = span.file().name();
    this.lines = new LineReader(conf, span, options);
  }

  @Override
  public final String file() {
    return file;
  }

  @Override
  protected final long line() {
    return lines.number();
  }

  @Override
  protected final String where() {
    return lines.where(lines.number());
  }

  @Override
  protected final String rowText() {
    return lines.text();
  }

  @Override
  protected Extent extent() {
    return lines.extent(0);
  }

  @Override
  public final void close() {
    lines.close();
  }
}
