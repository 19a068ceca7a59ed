package io.graphfeed.preprocess.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Splits a line into cells without copying it. Spaces around a cell are not part of it. A quote
 * opens a cell only at its start and closes it only at its end, and two quotes inside mean one.
 */
public final class Cells {
  /** The delimiter that stands for any run of spaces and tabs. */
  public static final char WHITESPACE = ' ';

  private static final int OPEN = -1;
  private static final int ESCAPED = -2;

  private final byte delimiter;
  private byte[] line = {};
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private int count;
  private boolean copied;

  public Cells(char delimiter) {
    this.delimiter = (byte) delimiter;
  }

  /** Returns false if the line ends inside a quoted cell. */
  public boolean split(byte[] text, int start, int end) {
    line = text;
    copied = false;
    int stop = split(start, end);
    if (stop == ESCAPED) {
      // Unescaping shifts bytes, and the caller may need the line again.
      line = Arrays.copyOfRange(text, start, end);
      copied = true;
      stop = split(0, line.length);
    }
    return stop != OPEN;
  }

  private int split(int start, int limit) {
    count = 0;
    for (int at = skipBlanks(start, limit); ; ) {
      if (delimiter == WHITESPACE && at == limit) {
        return at;
      }
      at = at < limit && line[at] == '"' ? quoted(at + 1, limit) : plain(at, limit);
      if (at < 0 || at == limit) {
        return at;
      }
      at = skipBlanks(at + 1, limit);
    }
  }

  /** Each of these adds a cell and returns the place of the delimiter after it. */
  private int plain(int start, int limit) {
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

  private int quoted(int start, int limit) {
    int end = start;
    for (int at = start; at < limit; at++) {
      if (line[at] == '"' && at + 1 < limit && line[at + 1] == '"') {
        if (!copied) {
          return ESCAPED;
        }
        at++;
      } else if (line[at] == '"') {
        int after = delimiter == WHITESPACE ? at + 1 : skipBlanks(at + 1, limit);
        if (after == limit || isDelimiter(line[after])) {
          add(start, end);
          return after;
        }
      }
      line[end++] = line[at];
    }
    return OPEN;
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
    return new String(line, starts[cell], ends[cell] - starts[cell], UTF_8);
  }

  /** The cells of a line, or as many as come before a quote that it leaves open. */
  static List<String> of(byte[] line, char delimiter) {
    Cells cells = new Cells(delimiter);
    cells.split(line, 0, line.length);
    return IntStream.range(0, cells.count).mapToObj(cells::text).toList();
  }
}
