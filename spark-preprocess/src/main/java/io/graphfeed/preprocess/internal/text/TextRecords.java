package io.graphfeed.preprocess.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.source.Cursor;
import io.graphfeed.preprocess.internal.source.Field;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Moves through the rows of a delimited file, past comments, headers and malformed lines. */
abstract class TextRecords extends Cursor {
  private static final int MAX_LINES_IN_A_ROW = 1000;

  final TextOptions options;
  final Layout layout;

  /** The current row's cells, if {@link #plain}. */
  final long[] integers;

  /** Whether the row is only canonical integers, and has not been split. */
  boolean plain;

  private final Span span;
  private final String file;
  private final Lines lines;
  private final Cells cells;
  private final int fewestCells;
  private final char delimiter;
  private boolean tryPlain;
  private long rowLine;

  /** The row, if it is not the current line. */
  private byte @Nullable [] joined;

  TextRecords(Configuration conf, Span span, TextOptions options, List<Field> fields) {
    this.span = span;
    this.file = span.file().name();
    this.options = options;
    this.layout = Layout.of(conf, span.file(), options, fields);
    this.delimiter = layout.delimiter();
    this.cells = new Cells(delimiter);
    this.integers = new long[layout.plain() ? layout.width() : 0];
    // Between runs of spaces an empty cell leaves no trace, so a short row has shifted columns.
    this.fewestCells =
        delimiter == Cells.WHITESPACE
            ? layout.width()
            : 1 + Arrays.stream(layout.columns()).flatMapToInt(IntStream::of).max().orElse(0);
    this.lines = new Lines(conf, span, options);
  }

  @Override
  public final boolean next() {
    plain = tryPlain && lines.nextIntegers(delimiter, integers);
    return plain || nextOfAnyForm();
  }

  private boolean nextOfAnyForm() {
    while (lines.next()) {
      rowLine = lines.number();
      joined = null;
      Comments.Kind kind = Comments.kindOf(lines.bytes(), lines.start(), lines.end(), options);
      if (kind == Comments.Kind.COMMENT || isHeaderOrTitle()) {
        continue;
      }
      tryPlain = layout.plain();
      boolean closed = splitLine();
      if (kind == Comments.Kind.DOUBTFUL) {
        if (hasRowWidth()) {
          throw located(null, "it could be a comment or a row; say --comments or --no-comments");
        }
      } else if (!closed && !readQuotedLines()) {
        reject(fault(null, null, "a quote is never closed"));
      } else if (cells.filledCount() > 0) {
        if (hasRowWidth()) {
          return true;
        }
        reject(fault(null, null, wrongWidth()));
      }
    }
    return false;
  }

  final Cells cells() {
    if (plain) {
      plain = false;
      rowLine = lines.number();
      joined = null;
      splitLine();
    }
    return cells;
  }

  private boolean splitLine() {
    return cells.split(lines.bytes(), lines.start(), lines.end());
  }

  // The header comes again where files were joined. One that is all digits could be a row as well.
  private boolean isHeaderOrTitle() {
    Head.Line header = layout.header();
    if (header == null) {
      return false;
    }
    byte[] names = header.bytes();
    return lines.offset() <= header.offset()
        || (Arrays.equals(lines.bytes(), lines.start(), lines.end(), names, 0, names.length)
            && header.text().chars().anyMatch(Character::isLetter));
  }

  /** Returns false, with only the first line consumed, if the quote is never closed. */
  private boolean readQuotedLines() {
    byte[] first = Arrays.copyOfRange(lines.bytes(), lines.start(), lines.end());
    ByteArrayOutputStream row = new ByteArrayOutputStream();
    row.writeBytes(first);
    lines.mark();
    boolean closed = false;
    boolean lastIsLikeRow = false;
    boolean passedRow = false;
    for (int count = 1; count < MAX_LINES_IN_A_ROW && !closed; count++) {
      if (row.size() >= Lines.MAX_BYTES || !lines.nextInFile()) {
        break;
      }
      row.write('\n');
      row.write(lines.bytes(), lines.start(), lines.end() - lines.start());
      passedRow |= lastIsLikeRow;
      lastIsLikeRow = splitLine() && cells.count() == layout.width();
      closed = lines.text().contains("\"") && cells.split(row.toByteArray(), 0, row.size());
    }
    // A stray quote would otherwise swallow whole rows, up to the end of the next quoted cell.
    if (closed && (passedRow || lastIsLikeRow)) {
      closed = row.toString(UTF_8).chars().filter(c -> c == '"').count() % 2 == 0;
    }
    if (closed && passedRow) {
      throw located(
          null,
          "a quote is never closed on this line, and what follows could be rows or its text;"
              + " remove the line breaks from the cell, or use Parquet");
    }
    lines.unmark(!closed);
    joined = closed ? row.toByteArray() : first;
    if (closed && !span.isWhole()) {
      throw located(
          null,
          "a quoted cell goes on past the line, which a file that is read in parts cannot have;"
              + " gzip the file or use Parquet");
    }
    return closed;
  }

  private boolean hasRowWidth() {
    return cells.count() >= fewestCells && cells.filledCount() <= layout.width();
  }

  private String wrongWidth() {
    return "the row has %d cells separated by %s, where %d are expected; check the line, or --delimiter"
        .formatted(cells.count(), Delimiters.name(delimiter), layout.width());
  }

  @Override
  public final String file() {
    return file;
  }

  @Override
  protected final long line() {
    return plain ? lines.number() : rowLine;
  }

  @Override
  protected final String where() {
    return lines.where(line());
  }

  @Override
  protected final String rowText() {
    return plain || joined == null ? lines.text() : new String(joined, UTF_8);
  }

  @Override
  protected final Extent extent() {
    return lines.extent(0);
  }

  @Override
  public final void close() {
    lines.close();
  }
}
