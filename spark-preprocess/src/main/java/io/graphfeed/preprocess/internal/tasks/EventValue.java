package io.graphfeed.preprocess.internal.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.TextSink;
import io.graphfeed.preprocess.internal.spec.Aggregate;
import org.jspecify.annotations.Nullable;

/** Reads what one row adds to an {@link Aggregate}: a number, or NaN if its value is missing. */
final class EventValue implements NumberSink, TextSink {
  private final Aggregate.@Nullable Comparison test;
  private double value = Double.NaN;
  private int values;

  private EventValue(Aggregate.@Nullable Comparison test) {
    this.test = test;
  }

  static double read(Rows rows, int field, Aggregate label) {
    if (label.column() == null) {
      return 1;
    }
    EventValue sink = new EventValue(label.rowTest());
    if (label.readsText()) {
      rows.texts(field, sink);
    } else {
      rows.numbers(field, sink);
    }
    return sink.value;
  }

  @Override
  public @Nullable String acceptReal(double number) {
    if (Double.isInfinite(number)) {
      return "is not finite";
    }
    return take(test == null || Double.isNaN(number) ? number : test.holds(number) ? 1 : 0);
  }

  @Override
  public @Nullable String accept(byte[] utf8, int start, int end) {
    if (start == end) {
      return acceptMissing();
    }
    return take(test == null || test.holds(new String(utf8, start, end - start, UTF_8)) ? 1 : 0);
  }

  @Override
  public @Nullable String acceptMissing() {
    return take(Double.NaN);
  }

  private @Nullable String take(double number) {
    value = number;
    return ++values > 1 ? "is one of several values, where a window takes one from each row" : null;
  }
}
