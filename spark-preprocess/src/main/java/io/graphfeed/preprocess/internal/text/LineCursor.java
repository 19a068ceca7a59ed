package io.graphfeed.preprocess.internal.text;

import io.graphfeed.preprocess.internal.source.Cursor;
import org.apache.hadoop.conf.Configuration;

/** A cursor over a span in which each row stands on one line. */
public abstract class LineCursor extends Cursor {
  protected final Lines lines;
  private final String file;

  protected LineCursor(Configuration conf, Span span, TextOptions options) {
    this.file = span.file().name();
    this.lines = new Lines(conf, span, options);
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
