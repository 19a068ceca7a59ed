package io.graphfeed.preprocess.internal.read.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.Quotes;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a row into cells: in place if none has an escape, and else with {@link QuotedRowParser}.
 * Spaces around a cell are not part of it.
 */
public final class CellSplitter {
  /** The delimiter that stands for any run of spaces and tabs. */
  public static final char WHITESPACE = ' ';

  // Were the backslash just text, this quote would have to end its cell or be doubled.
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

  /** Where {@code quotes} is null, a row's {@code width} helps to tell them, unless it is 0. */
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

  /** However its backslashes are meant. */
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

  /** Whether a line that starts inside a quoted cell is the last of its row. */
  boolean endsRow(String line) {
    return line.indexOf('"') >= 0
        && read("\"." + line.replace(QuotedRowParser.LAST_CELL, ".")).closed();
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

  /** The same, or -1 unless the cell is just its text between two quotes. */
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
    otherReading = fit(other) == fit(usual) ? other.cells() : null;
    return fit(other) > fit(usual) ? other : usual;
  }

  private int fit(QuotedRowParser.Reading reading) {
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

  /** Whether nothing tells if backslashes are escapes, and one of these cells depends on that. */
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
    split(row.bytes(), 0, row.bytes().length);
    return IntStream.range(0, count).mapToObj(this::text).toList();
  }
}
