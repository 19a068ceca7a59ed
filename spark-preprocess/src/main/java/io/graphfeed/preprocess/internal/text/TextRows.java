package io.graphfeed.preprocess.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.source.Cursor;
import io.graphfeed.preprocess.internal.source.Field;
import io.graphfeed.preprocess.internal.source.Moment;
import io.graphfeed.preprocess.internal.source.NumberSink;
import io.graphfeed.preprocess.internal.source.Numbers;
import io.graphfeed.preprocess.internal.source.TextSink;
import java.io.ByteArrayOutputStream;
import java.nio.charset.MalformedInputException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** The rows of one span of a text file. */
final class TextRows extends Cursor {
  private static final int MAX_LINES_IN_A_ROW = 1000;

  private final TextSource.Span span;
  private final String file;
  private final TextOptions options;
  private final List<Field> fields;
  private final Layout layout;
  private final Lines lines;
  private final Cells cells;
  private final byte[] nullMarker;
  private final int fewestCells;
  private final boolean floatIds;
  private long rowOffset;

  TextRows(Configuration conf, TextSource.Span span, TextOptions options, List<Field> fields) {
    this.span = span;
    this.file = span.file().name();
    this.options = options;
    this.fields = fields;
    this.floatIds = Boolean.TRUE.equals(options.floatIds());
    this.layout = Layout.of(conf, span.file(), options, fields);
    this.cells = new Cells(layout.delimiter());
    this.nullMarker =
        options.nullMarker() == null ? new byte[0] : options.nullMarker().getBytes(UTF_8);
    // Between runs of spaces an empty cell leaves no trace, so a short row has shifted columns.
    this.fewestCells =
        layout.delimiter() == Cells.WHITESPACE
            ? layout.width()
            : 1 + Arrays.stream(layout.columns()).flatMapToInt(IntStream::of).max().orElse(0);
    this.lines = new Lines(conf, span, options);
  }

  @Override
  public boolean next() {
    while (lines.next()) {
      rowOffset = lines.offset();
      Comments.Kind kind = Comments.kindOf(lines.bytes(), lines.length(), options);
      if (kind == Comments.Kind.COMMENT || isHeaderOrTitle()) {
        continue;
      }
      boolean closed = cells.split(lines.bytes(), lines.length());
      if (kind == Comments.Kind.DOUBTFUL) {
        if (hasRowWidth()) {
          throw error("it could be a comment or a row; say --comments or --no-comments");
        }
        continue;
      }
      if (!closed) {
        readQuotedLines();
      }
      if (cells.filledCount() > 0) {
        checkWidth();
        return true;
      }
    }
    return false;
  }

  // The header comes again where files were joined. One that is all digits could be a row as well.
  private boolean isHeaderOrTitle() {
    Head.Line header = layout.header();
    return header != null
        && (rowOffset <= header.offset()
            || (Arrays.equals(
                    lines.bytes(), 0, lines.length(), header.bytes(), 0, header.bytes().length)
                && header.text().chars().anyMatch(Character::isLetter)));
  }

  private void readQuotedLines() {
    if (!span.isWhole()) {
      throw error(
          "a quoted cell goes on past the line, which a file that is read in parts cannot have;"
              + " gzip the file or use Parquet");
    }
    ByteArrayOutputStream row = new ByteArrayOutputStream();
    row.write(lines.bytes(), 0, lines.length());
    for (int count = 1;
        count < MAX_LINES_IN_A_ROW && row.size() < Lines.MAX_BYTES && lines.next();
        count++) {
      row.write('\n');
      row.write(lines.bytes(), 0, lines.length());
      // A stray quote would otherwise swallow whole rows up to the next one.
      boolean looksLikeRow =
          cells.split(lines.bytes(), lines.length()) && cells.count() == layout.width();
      boolean closed = cells.split(row.toByteArray(), row.size());
      if (closed) {
        return;
      }
      if (looksLikeRow) {
        break;
      }
    }
    throw error("a quote is never closed");
  }

  private boolean hasRowWidth() {
    return cells.count() >= fewestCells && cells.filledCount() <= layout.width();
  }

  private void checkWidth() {
    if (!hasRowWidth()) {
      throw error(
          "the row has %d cells separated by %s, where %d are expected; check the line, or --delimiter"
              .formatted(cells.count(), Delimiters.name(layout.delimiter()), layout.width()));
    }
  }

  @Override
  public boolean id(int field, Id out) {
    int column = layout.columns()[field][0];
    if (isMissing(column)) {
      return false;
    }
    byte[] text = cells.bytes();
    int start = cells.start(column);
    int end = cells.end(column);
    out.setSpelling(text, start, end);
    if (!out.isNumber()) {
      checkText(column);
      if (fields.get(field).role() == Field.Role.LABEL || floatIds) {
        readWholeNumber(column, out);
      }
    }
    return true;
  }

  // pandas writes 3 as 3.0 once its column has a gap. Unless the user said so, 3.000 could be 3000.
  private void readWholeNumber(int column, Id out) {
    byte[] text = cells.bytes();
    int start = cells.start(column);
    int end = cells.end(column);
    int point = end - 1;
    while (point > start && text[point] == '0') {
      point--;
    }
    if (point < end - 1
        && (text[point] == '.' || text[point] == ',')
        && (floatIds || end - point != 4)) {
      out.setSpelling(text, start, point);
      if (!out.isNumber()) {
        out.setSpelling(text, start, end);
      }
    }
  }

  private void checkText(int column) {
    int length = cells.end(column) - cells.start(column);
    if (length > Id.MAX_BYTES) {
      throw valueError(column, "is longer than " + Id.MAX_BYTES + " bytes");
    }
    if (column == cells.count() - 1
        && !Boolean.FALSE.equals(options.comments())
        && Comments.startsWithin(cells.bytes(), cells.start(column), cells.end(column))) {
      throw valueError(column, "could end in a comment; remove it, or say --no-comments");
    }
    try {
      Text.validateUTF8(cells.bytes(), cells.start(column), length);
    } catch (MalformedInputException e) {
      throw valueError(column, "is not UTF-8; name the file's encoding with --encoding");
    }
  }

  @Override
  public void numbers(int field, NumberSink out) {
    for (int column : layout.columns()[field]) {
      if (isMissing(column)) {
        check(column, out.acceptMissing());
        continue;
      }
      String problem =
          Numbers.parse(cells.bytes(), cells.start(column), cells.end(column), layout.point(), out);
      if (problem != null) {
        boolean otherMark = cells.text(column).matches("[+-]?\\d*[.,]\\d+");
        throw valueError(
            column,
            problem.equals(Numbers.NOT_A_NUMBER) && otherMark
                ? "does not have the decimal mark '%s'; say --decimal-comma or --no-decimal-comma"
                    .formatted(layout.point())
                : problem);
      }
    }
  }

  @Override
  public void texts(int field, TextSink out) {
    for (int column : layout.columns()[field]) {
      check(column, isMissing(column) ? out.acceptMissing() : out.accept(cells.bytes(), cells.start(column), cells.end(column)));
    }
  }

  @Override
  public boolean time(int field, Moment out) {
    int column = layout.columns()[field][0];
    if (isMissing(column)) {
      return false;
    }
    check(column, Moment.parse(cells.bytes(), cells.start(column), cells.end(column), out) ? null : Moment.NOT_A_TIME);
    return true;
  }

  private void check(int column, @Nullable String problem) {
    if (problem != null) {
      throw valueError(column, problem);
    }
  }

  @Override
  protected String where() {
    return lines.where(rowOffset);
  }

  @Override
  protected String rowText() {
    return new String(lines.bytes(), 0, lines.length(), UTF_8);
  }

  private boolean isMissing(int column) {
    int start = cells.start(column);
    int end = cells.end(column);
    return start == end
        || (end - start == nullMarker.length
            && Arrays.equals(cells.bytes(), start, end, nullMarker, 0, nullMarker.length));
  }

  @Override
  public String file() {
    return file;
  }

  @Override
  public BadInputException error(int field, String problem) {
    return columnError(layout.columns()[field][0], problem);
  }

  private BadInputException valueError(int column, String problem) {
    return valueFault(layout.columnName(column), isMissing(column) ? null : cells.text(column), problem);
  }

  private BadInputException columnError(int column, String problem) {
    return fault(layout.columnName(column), cells.text(column), problem);
  }

  private BadInputException error(String problem) {
    return new BadInputException(lines.where(rowOffset), problem);
  }

  @Override
  public void close() {
    lines.close();
  }
}
