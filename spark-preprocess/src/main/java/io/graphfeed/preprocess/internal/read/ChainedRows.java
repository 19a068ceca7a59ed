package io.graphfeed.preprocess.internal.read;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** Presents the rows of a task's files as one cursor, with one file open at a time. */
final class ChainedRows<P> implements Rows {
  private final Iterator<P> parts;
  private final Function<P, RowCursor> open;
  private RowCursor current;

  ChainedRows(List<P> parts, Function<P, RowCursor> open) {
    this.parts = parts.iterator();
    this.open = open;
    this.current = open.apply(this.parts.next());
  }

  RowCursor current() {
    return current;
  }

  @Override
  public boolean next() {
    while (!current.next()) {
      if (!parts.hasNext()) {
        return false;
      }
      current.close();
      current = open.apply(parts.next());
    }
    return true;
  }

  @Override
  public boolean id(int field, Id out) {
    return current.id(field, out);
  }

  @Override
  public void numbers(int field, NumberSink out) {
    current.numbers(field, out);
  }

  @Override
  public void texts(int field, TextSink out) {
    current.texts(field, out);
  }

  @Override
  public boolean time(int field, Moment out) {
    return current.time(field, out);
  }

  @Override
  public String file() {
    return current.file();
  }

  @Override
  public BadInputException error(int field, String problem) {
    return current.error(field, problem);
  }

  @Override
  public void reject(BadInputException problem) {
    current.reject(problem);
  }
}
