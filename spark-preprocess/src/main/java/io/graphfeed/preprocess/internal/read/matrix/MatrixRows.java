package io.graphfeed.preprocess.internal.read.matrix;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.NumberParser;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.TextSink;
import io.graphfeed.preprocess.internal.read.csv.CellSplitter;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.text.LineCursor;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The entries in one split of a MatrixMarket file, each followed by its mirror if it has one. */
final class MatrixRows extends LineCursor {
  private static final int VALUE = 2;

  private final MatrixHeader header;
  private final int[][] columns;

  private final CellSplitter cells = new CellSplitter(CellSplitter.WHITESPACE);
  private final long[] integers;
  private final Moment index = new Moment();
  private boolean tryPlain;
  private boolean isSplit;
  private boolean mirrored;
  private boolean mirrorIsNext;
  private long entries;

  MatrixRows(
      Configuration conf,
      FileSplit split,
      TextOptions options,
      MatrixHeader header,
      int[][] columns) {
    super(conf, split, options);
    this.header = header;
    this.columns = columns;
    this.integers = new long[header.names().size()];
  }

  @Override
  public boolean next() {
    mirrored = mirrorIsNext;
    mirrorIsNext = false;
    if (mirrored) {
      return true;
    }
    while (nextEntry()) {
      entries++;
      BadInputException fault = isSplit ? parseEntry() : null;
      fault = fault == null ? checkEntry() : fault;
      if (fault == null) {
        mirrorIsNext =
            header.symmetry() != MatrixHeader.Symmetry.GENERAL && integers[0] != integers[1];
        return true;
      }
      reject(fault);
    }
    return false;
  }

  private boolean nextEntry() {
    isSplit = false;
    if (tryPlain && lines.nextIntegers(CellSplitter.WHITESPACE, integers)) {
      return true;
    }
    while (lines.next()) {
      isSplit = false;
      if (lines.offset() > header.sizeOffset()
          && lines.start() < lines.end()
          && (cells().count() == 0
              ? !lines.text().isBlank()
              : lines.bytes()[lines.start()] != '%')) {
        tryPlain = true;
        return true;
      }
    }
    return false;
  }

  private CellSplitter cells() {
    if (!isSplit) {
      cells.split(lines.bytes(), lines.start(), lines.end());
      isSplit = true;
    }
    return cells;
  }

  private @Nullable BadInputException parseEntry() {
    if (cells.count() != integers.length) {
      return fault(
          null,
          null,
          "the entry has %d values, where %d are expected"
              .formatted(cells.count(), integers.length));
    }
    for (int end = 0; end < VALUE; end++) {
      if (!Moment.parse(cells.bytes(), cells.start(end), cells.end(end), index) || index.calendar) {
        return valueFault(name(end), cells.text(end), "is not an index");
      }
      integers[end] = index.value;
    }
    return null;
  }

  private @Nullable BadInputException checkEntry() {
    for (int end = 0; end < VALUE; end++) {
      long size = end == 0 ? header.rows() : header.columns();
      if (integers[end] < 1 || integers[end] > size) {
        return valueFault(
            name(end), Long.toString(integers[end]), "is outside the size line's 1 to " + size);
      }
    }
    return header.symmetry() == MatrixHeader.Symmetry.SKEW_SYMMETRIC && integers[0] == integers[1]
        ? fault(null, null, "a skew-symmetric matrix has no entries on its diagonal")
        : null;
  }

  @Override
  protected void rejected() {
    mirrorIsNext = false;
  }

  @Override
  public boolean id(int field, Id out) {
    int column = columns[field][0];
    if (column == VALUE) {
      byte[] text = spelling(column);
      check(column, text.length > Id.MAX_BYTES ? TOO_LONG : null);
      check(
          column,
          NumberParser.isNumber(text, 0, text.length, '.') ? null : NumberParser.NOT_A_NUMBER);
      out.setSpelling(text, 0, text.length);
    } else {
      out.setNumber(end(column));
    }
    return true;
  }

  private long end(int column) {
    return integers[mirrored ? 1 - column : column];
  }

  @Override
  public void numbers(int field, NumberSink out) {
    for (int column : columns[field]) {
      byte[] text = spelling(column);
      check(column, out.acceptText(text, 0, text.length, '.'));
    }
  }

  @Override
  public void texts(int field, TextSink out) {
    for (int column : columns[field]) {
      byte[] text = spelling(column);
      check(
          column,
          NumberParser.isNumber(text, 0, text.length, '.') ? null : NumberParser.NOT_A_NUMBER);
      check(column, out.accept(text, 0, text.length));
    }
  }

  @Override
  public boolean time(int field, Moment out) {
    int column = columns[field][0];
    byte[] text = spelling(column);
    check(column, Moment.parse(text, 0, text.length, out) ? null : Moment.NOT_A_TIME);
    return true;
  }

  private byte[] spelling(int column) {
    if (column != VALUE) {
      return Long.toString(end(column)).getBytes(US_ASCII);
    }
    if (mirrored && header.symmetry() == MatrixHeader.Symmetry.SKEW_SYMMETRIC) {
      String value = cells().text(VALUE);
      String magnitude = value.replaceFirst("^[+-]", "");
      return (value.startsWith("-") ? magnitude : "-" + magnitude).getBytes(UTF_8);
    }
    return Arrays.copyOfRange(cells().bytes(), cells.start(VALUE), cells.end(VALUE));
  }

  private void check(int column, @Nullable String problem) {
    if (problem != null) {
      throw valueFault(name(column), new String(spelling(column), UTF_8), problem);
    }
  }

  private String name(int column) {
    return header.names().get(column);
  }

  @Override
  public BadInputException error(int field, String problem) {
    int column = columns[field][0];
    return fault(name(column), new String(spelling(column), UTF_8), problem);
  }

  @Override
  protected Extent extent() {
    return extent(entries);
  }
}
