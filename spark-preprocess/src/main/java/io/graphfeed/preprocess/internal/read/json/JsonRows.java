package io.graphfeed.preprocess.internal.read.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.NumberParser;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.TextSink;
import io.graphfeed.preprocess.internal.read.VectorParser;
import io.graphfeed.preprocess.internal.read.WholeFloats;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.text.LineCursor;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The objects in one split of a JSON Lines file. */
final class JsonRows extends LineCursor {
  private static final int ABSENT = -1;
  private static final String OBJECT = "is an object, not a number or text";

  private final JsonSource.Selection selection;
  private final JsonLine row;

  private final byte[] nullMarker;

  JsonRows(
      Configuration conf, FileSplit split, TextOptions options, JsonSource.Selection selection) {
    super(conf, split, options);
    this.selection = selection;
    this.row = new JsonLine(selection.keys());
    this.nullMarker =
        options.nullMarker() == null ? new byte[0] : options.nullMarker().getBytes(UTF_8);
  }

  @Override
  public boolean next() {
    while (lines.next()) {
      if (!lines.hasOnly(" \t")) {
        String problem = row.parse(lines.bytes(), lines.start(), lines.end());
        if (problem == null) {
          return true;
        }
        reject(fault(null, null, problem));
      }
    }
    return false;
  }

  @Override
  public boolean id(int field, Id out) {
    int column = selection.columns()[field][0];
    if (!hasScalar(column)) {
      return false;
    }
    int value = row.first(column);
    if (row.kind(value) == JsonLine.Kind.REAL) {
      double real = Double.parseDouble(row.string(value));
      check(
          column,
          value,
          WholeFloats.isExactInteger(real, Double.BYTES) ? null : WholeFloats.INEXACT);
      out.setNumber((long) real);
    } else {
      check(column, value, row.end(value) - row.start(value) > Id.MAX_BYTES ? TOO_LONG : null);
      out.setSpelling(row.bytes(), row.start(value), row.end(value));
    }
    return true;
  }

  @Override
  public boolean time(int field, Moment out) {
    int column = selection.columns()[field][0];
    if (!hasScalar(column)) {
      return false;
    }
    int value = row.first(column);
    boolean parsed = Moment.parse(row.bytes(), row.start(value), row.end(value), out);
    check(column, value, parsed ? null : Moment.NOT_A_TIME);
    return true;
  }

  private boolean hasScalar(int column) {
    if (row.isAbsent(column)) {
      return false;
    }
    if (row.isArray(column)) {
      throw valueFault(key(column), show(column), "is an array, where one value is expected");
    }
    int value = row.first(column);
    check(column, value, row.kind(value) == JsonLine.Kind.OBJECT ? OBJECT : null);
    return !isMissing(value) && !isNan(value);
  }

  @Override
  public void numbers(int field, NumberSink out) {
    for (int column : selection.columns()[field]) {
      if (row.isAbsent(column)) {
        check(
            column,
            ABSENT,
            selection.arrays()[column] ? out.acceptMissingArray() : out.acceptMissing());
        continue;
      }
      for (int i = 0, value = row.first(column); i < row.count(column); i++, value++) {
        check(column, value, isMissing(value) ? out.acceptMissing() : number(column, value, out));
      }
    }
  }

  private @Nullable String number(int column, int value, NumberSink out) {
    int start = row.start(value);
    int end = row.end(value);
    if (row.kind(value) == JsonLine.Kind.OBJECT) {
      return OBJECT;
    }
    if (row.kind(value) != JsonLine.Kind.TEXT) {
      return NumberParser.parse(row.bytes(), start, end, '.', out);
    }
    return !row.isArray(column) && VectorParser.isVector(row.bytes(), start, end)
        ? VectorParser.parse(row.bytes(), start, end, '.', out)
        : out.acceptText(row.bytes(), start, end, '.');
  }

  @Override
  public void texts(int field, TextSink out) {
    for (int column : selection.columns()[field]) {
      if (row.isAbsent(column)) {
        check(column, ABSENT, out.acceptMissing());
        continue;
      }
      for (int i = 0, value = row.first(column); i < row.count(column); i++, value++) {
        check(
            column,
            value,
            isMissing(value) || isNan(value) ? out.acceptMissing() : text(value, out));
      }
    }
  }

  private @Nullable String text(int value, TextSink out) {
    if (row.kind(value) == JsonLine.Kind.REAL) {
      double real = Double.parseDouble(row.string(value));
      byte[] text = WholeFloats.spelling(real, Double.BYTES).getBytes(US_ASCII);
      return out.accept(text, 0, text.length);
    }
    return row.kind(value) == JsonLine.Kind.OBJECT
        ? OBJECT
        : out.accept(row.bytes(), row.start(value), row.end(value));
  }

  private boolean isMissing(int value) {
    int start = row.start(value);
    int end = row.end(value);
    return start == end || Arrays.equals(row.bytes(), start, end, nullMarker, 0, nullMarker.length);
  }

  private boolean isNan(int value) {
    return row.kind(value) == JsonLine.Kind.REAL && row.bytes()[row.start(value)] == 'N';
  }

  private void check(int column, int value, @Nullable String problem) {
    if (problem != null) {
      throw valueFault(
          key(column), value == ABSENT || isMissing(value) ? null : row.string(value), problem);
    }
  }

  private String key(int column) {
    return selection.keys().get(column);
  }

  private @Nullable String show(int column) {
    if (row.isAbsent(column)) {
      return null;
    }
    int first = row.first(column);
    return row.isArray(column)
        ? IntStream.range(first, first + row.count(column))
            .mapToObj(row::string)
            .toList()
            .toString()
        : row.string(first);
  }

  @Override
  public BadInputException error(int field, String problem) {
    int column = selection.columns()[field][0];
    return fault(key(column), show(column), problem);
  }
}
