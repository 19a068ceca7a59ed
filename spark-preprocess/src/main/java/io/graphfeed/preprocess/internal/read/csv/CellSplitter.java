package io.graphfeed.preprocess.internal.read.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.Quotes;
import io.graphfeed.preprocess.internal.read.text.LineReader;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a CSV row into cells, less the spaces around them. {@link QuotedRowParser} takes any row
 * with an escape or a line break. Other rows are split in place, which is four times as fast.
 */
public final class CellSplitter {
  /** The delimiter that stands for any run of spaces and tabs. */
  public static final char WHITESPACE = ' ';

  // A \" before more text proves backslash escapes: otherwise that quote would end the cell.
  private static final Pattern ESCAPED_QUOTE = Pattern.compile("\"[^\"]*\\\\\"[\\p{Alnum}:}]");

  private final byte delimiter;
  private final @Nullable Quotes quotes;
  private final int width;
  private final QuotedRowParser doubled;
  private final QuotedRowParser backslashed;
  private byte[] line = {};
  private byte[] unquoted = {};
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private int count;
  private @Nullable List<String> otherReading;

  public CellSplitter(char delimiter) {
    this(delimiter, null, 0);
  }

  /** If {@code quotes} is null, the style that gives a row {@code width} cells is preferred. */
  CellSplitter(char delimiter, @Nullable Quotes quotes, int width) {
    this.delimiter = (byte) delimiter;
    this.quotes = quotes;
    this.width = width;
    this.doubled = new QuotedRowParser(delimiter, '"');
    this.backslashed = new QuotedRowParser(delimiter, '\\');
  }

  static boolean showsBackslashEscapes(String text) {
    return text.contains("\\\"") && ESCAPED_QUOTE.matcher(text).find();
  }

  /** Whether the number of quotes is odd, both with and without those after a backslash. */
  static boolean hasUnpairedQuote(String text) {
    return Stream.of(text, text.replace("\\\"", ""))
        .allMatch(reading -> reading.chars().filter(c -> c == '"').count() % 2 == 1);
  }

  /** Returns false if the text ends inside a quoted cell. */
  public boolean split(byte[] text, int start, int limit) {
    line = text;
    count = 0;
    otherReading = null;
    for (int at = skipBlanks(start, limit); delimiter != WHITESPACE || at < limit; ) {
      boolean quoted = at < limit && line[at] == '"' && quotes != Quotes.NONE;
      at = quoted ? addSimplyQuoted(at + 1, limit) : addPlain(at, limit);
      if (at < 0) {
        return take(read(new String(text, start, limit - start, ISO_8859_1)));
      }
      if (at == limit) {
        break;
      }
      at = skipBlanks(at + 1, limit);
    }
    return true;
  }

  boolean split(byte[] text) {
    return split(text, 0, text.length);
  }

  /**
   * Joins to a line that ends inside a quoted cell the lines up to the end of its row. Returns null
   * if the file or the limit comes first. univocity would read on by itself, but could not go back
   * to the second line when the quote proves to be a stray one.
   */
  byte @Nullable [] readToClosingQuote(LineReader lines, byte[] first, int maxBytes) {
    ByteArrayOutputStream row = new ByteArrayOutputStream();
    row.writeBytes(first);
    while (row.size() < maxBytes && lines.nextInFile()) {
      row.write('\n');
      row.writeBytes(lines.copy());
      String line = new String(lines.copy(), ISO_8859_1);
      if (line.contains("\"") && read("\"." + line).closed()) {
        return row.toByteArray();
      }
    }
    return null;
  }

  /** Returns the place of the delimiter after the cell. */
  private int addPlain(int start, int limit) {
    int at = start;
    while (at < limit && !isDelimiter(line[at])) {
      at++;
    }
    int end = at;
    while (end > start && isBlank(line[end - 1])) {
      end--;
    }
    add(start, end);
    return at;
  }

  /** Returns the place after the closing quote, or -1 if the cell has an escape or is left open. */
  private int addSimplyQuoted(int start, int limit) {
    int at = start;
    while (at < limit && line[at] != '"' && line[at] != '\\') {
      at++;
    }
    if (at == limit || line[at] != '"' || (at + 1 < limit && !isDelimiter(line[at + 1]))) {
      return -1;
    }
    add(start, at);
    return at + 1;
  }

  private QuotedRowParser.Reading read(String text) {
    if (quotes == Quotes.BACKSLASH || (quotes == null && showsBackslashEscapes(text))) {
      return backslashed.split(text);
    }
    QuotedRowParser.Reading usual = doubled.split(text);
    if (quotes != null || !(text.contains("\\\"") || text.contains("\\\\"))) {
      return usual;
    }
    QuotedRowParser.Reading other = backslashed.split(text);
    otherReading = plausibility(other) == plausibility(usual) ? other.cells() : null;
    return plausibility(other) > plausibility(usual) ? other : usual;
  }

  private int plausibility(QuotedRowParser.Reading reading) {
    return !reading.closed() ? 0 : reading.cells().size() == width ? 2 : 1;
  }

  @SuppressWarnings("deprecation") // That getBytes is meant for chars that stand for bytes.
  private boolean take(QuotedRowParser.Reading reading) {
    count = 0;
    int end = 0;
    for (String cell : reading.cells()) {
      if (end + cell.length() > unquoted.length) {
        unquoted = Arrays.copyOf(unquoted, 2 * (end + cell.length()));
      }
      cell.getBytes(0, cell.length(), unquoted, end);
      add(end, end + cell.length());
      end += cell.length();
    }
    line = unquoted;
    return reading.closed();
  }

  /** Whether both quoting styles fit the row, and they disagree about one of these cells. */
  boolean dependsOnEscapes(int[] cells) {
    List<String> other = otherReading;
    return other != null
        && Arrays.stream(cells)
            .anyMatch(at -> at >= other.size() || !other.get(at).equals(text(at, ISO_8859_1)));
  }

  private boolean isDelimiter(byte b) {
    return b == delimiter || (b == '\t' && delimiter == WHITESPACE);
  }

  private boolean isBlank(byte b) {
    return b == ' ' || (b == '\t' && delimiter != '\t');
  }

  private int skipBlanks(int from, int limit) {
    int at = from;
    while (at < limit && isBlank(line[at])) {
      at++;
    }
    return at;
  }

  private void add(int start, int end) {
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
    }
    starts[count] = start;
    ends[count++] = end;
  }

  public int count() {
    return count;
  }

  /** The number of cells up to the last one that is not empty. */
  int filledCount() {
    int filled = count;
    while (filled > 0 && starts[filled - 1] == ends[filled - 1]) {
      filled--;
    }
    return filled;
  }

  int filledCount(CsvSample.Line row) {
    split(row.bytes());
    return filledCount();
  }

  public byte[] bytes() {
    return line;
  }

  public int start(int cell) {
    return starts[cell];
  }

  public int end(int cell) {
    return ends[cell];
  }

  public String text(int cell) {
    return text(cell, UTF_8);
  }

  private String text(int cell, Charset charset) {
    return new String(line, starts[cell], ends[cell] - starts[cell], charset);
  }

  /** The cells of a line, or as many as come before a quote that it leaves open. */
  List<String> of(CsvSample.Line row) {
    split(row.bytes());
    return IntStream.range(0, count).mapToObj(this::text).toList();
  }
}
