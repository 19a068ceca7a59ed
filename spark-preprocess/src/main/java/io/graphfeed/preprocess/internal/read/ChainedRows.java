package io.graphfeed.preprocess.internal.read;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.rejects.RejectLog;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of a task's parts, of which one is open at a time. */
final class ChainedRows<P> implements Rows, AutoCloseable {
  private final Iterator<P> parts;
  private final Function<P, RowCursor> open;
  private final @Nullable RejectLog log;
  private final List<RowCursor.Extent> finished = new ArrayList<>();
  private RowCursor current;

  ChainedRows(List<P> parts, Function<P, RowCursor> open, @Nullable RejectLog log) {
    this.parts = parts.iterator();
    this.open = open;
    this.log = log;
    this.current = open.apply(this.parts.next());
  }

  <R> R feed(TableSource.Scanner<R> scanner) {
    if (!parts.hasNext()) {
      return current.feed(scanner, log);
    }
    try {
      return current.feed(first -> scanner.scan(this), log);
    } catch (BadInputException problem) {
      // Only the cursor that made an error can give it its line.
      return current.feed(
          last -> {
            throw problem;
          },
          log);
    }
  }

  List<RowCursor.Extent> extents() {
    List<RowCursor.Extent> all = new ArrayList<>(finished);
    all.add(current.extent());
    return all;
  }

  @Override
  public boolean next() {
    boolean found = current.next();
    while (!found && parts.hasNext()) {
      finished.add(current.extent());
      current.close();
      current = open.apply(parts.next());
      found = current.feed(Rows::next, log);
    }
    return found;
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

  @Override
  public void close() {
    current.close();
  }
}
