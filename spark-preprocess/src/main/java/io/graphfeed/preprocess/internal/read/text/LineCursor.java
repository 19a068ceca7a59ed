package io.graphfeed.preprocess.internal.read.text;

import io.graphfeed.preprocess.internal.read.RowCursor;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import org.apache.hadoop.conf.Configuration;

/** The base of the cursors over text formats, which locates each row by its line. */
public abstract class LineCursor extends RowCursor {
  protected final LineReader lines;
  protected final FileSplit split;
  private final String file;

  protected LineCursor(Configuration conf, FileSplit split, TextOptions options) {
    this.split = split;
    this.file = split.file().name();
    this.lines = new LineReader(conf, split, options);
  }

  @Override
  public final String file() {
    return file;
  }

  @Override
  protected long line() {
    return lines.number();
  }

  @Override
  protected String where() {
    return lines.where(line());
  }

  @Override
  protected String rowText() {
    return lines.text();
  }

  @Override
  protected Extent extent() {
    return extent(0);
  }

  protected final Extent extent(long entries) {
    return new Extent(split.start() == 0, lines.number(), entries);
  }

  @Override
  public final void close() {
    lines.close();
  }
}
