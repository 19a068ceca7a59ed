package io.graphfeed.preprocess.internal.read.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.RowCursor;
import io.graphfeed.preprocess.internal.read.csv.CellSplitter;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;

/** The lines of a span of a file, in place in a read buffer. They may end in LF, CRLF or CR. */
public final class LineReader implements AutoCloseable {
  public static final int MAX_BYTES = 16 << 20;
  public static final int BUFFER_BYTES = 1 << 18;

  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final int NO_MARK = -1;
  // Two words of digits and a CRLF.
  private static final int INTEGER_ROOM = 2 * Long.BYTES + 2;
  private static final long[] TENS = LongStream.iterate(1, ten -> 10 * ten).limit(9).toArray();

  private final Configuration conf;
  private final FileSplit span;
  private final TextOptions options;
  private final InputStream in;
  private byte[] buffer = new byte[BUFFER_BYTES];
  private long bufferOffset;
  private int limit;
  private boolean exhausted;
  private int start;
  private int end;
  private int next;
  private long number;
  private int marked = NO_MARK;
  private long markedNumber;

  public LineReader(Configuration conf, FileSplit span, TextOptions options) {
    this.conf = conf;
    this.span = span;
    this.options = options;
    this.bufferOffset = span.start();
    try {
      in = TextStreams.open(conf, span.file(), span.start(), options);
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
    if (span.start() > 0) {
      // The span before this one reads the line that it ends in.
      nextInFile();
      number = 0;
    }
  }

  public boolean next() {
    return bufferOffset + next <= span.end() && nextInFile();
  }

  /** Goes on past the end of the span. */
  public boolean nextInFile() {
    int length = 0;
    while (true) {
      length = ByteWords.lineEnd(buffer, next + length, limit) - next;
      if (length >= MAX_BYTES) {
        throw new BadInputException(
            where(number + 1), "the line is longer than the limit of 16 MiB");
      }
      // One byte more tells CR from CRLF.
      if (next + length + 1 < limit || exhausted) {
        break;
      }
      fill();
    }
    if (next == limit) {
      return false;
    }
    advance(next + length);
    // On any line, because files are joined with cat.
    if (length >= 3 && Arrays.equals(buffer, start, start + 3, BYTE_ORDER_MARK, 0, 3)) {
      start += 3;
    }
    return true;
  }

  /**
   * Takes the next line only if it is just as many unsigned integers as {@code values} holds, in
   * canonical form and with one separator between them. It may decline any line.
   */
  public boolean nextIntegers(char delimiter, long[] values) {
    if (bufferOffset + next > span.end()) {
      return false;
    }
    byte[] text = buffer;
    for (int at = next, cell = 0; at + INTEGER_ROOM <= limit; at++) {
      long word = ByteWords.at(text, at);
      int digits = ByteWords.digits(word);
      if (digits == 0 || ((byte) word == '0' && digits > 1)) {
        return false;
      }
      long value = ByteWords.value(word, digits);
      at += digits;
      if (digits == Long.BYTES) {
        word = ByteWords.at(text, at);
        digits = ByteWords.digits(word);
        value = digits == 0 ? value : value * TENS[digits] + ByteWords.value(word, digits);
        at += digits;
      }
      values[cell++] = value;
      byte after = text[at];
      if (cell == values.length) {
        if (after != '\n' && after != '\r') {
          return false;
        }
        advance(at);
        return true;
      }
      if (after != delimiter && (after != '\t' || delimiter != CellSplitter.WHITESPACE)) {
        return false;
      }
    }
    return false;
  }

  private void advance(int lineEnd) {
    start = next;
    end = lineEnd;
    boolean both = lineEnd + 1 < limit && buffer[lineEnd] == '\r' && buffer[lineEnd + 1] == '\n';
    next = both ? lineEnd + 2 : Math.min(limit, lineEnd + 1);
    number++;
  }

  private void fill() {
    int kept = marked == NO_MARK ? next : marked;
    if (kept > 0) {
      System.arraycopy(buffer, kept, buffer, 0, limit - kept);
      bufferOffset += kept;
      limit -= kept;
      next -= kept;
      marked = marked == NO_MARK ? NO_MARK : 0;
    } else if (limit == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * limit);
    }
    try {
      int read = in.read(buffer, limit, buffer.length - limit);
      exhausted = read < 0;
      limit += Math.max(0, read);
    } catch (IOException | RuntimeException e) {
      // Some decoders meet damage with an unchecked exception.
      throw unreadable(e);
    }
  }

  /** Starts to look ahead of the current line. */
  public void mark() {
    marked = next;
    markedNumber = number;
  }

  /** Ends the look ahead. With {@code rewind}, its lines will come again. */
  public void unmark(boolean rewind) {
    if (rewind) {
      next = marked;
      number = markedNumber;
    }
    marked = NO_MARK;
  }

  /** Whether only blank lines and empty rows follow. It may move the current line's bytes. */
  public boolean isLast() {
    mark();
    boolean more = false;
    while (!more && nextInFile()) {
      for (int at = start; at < end && !more; at++) {
        more = ",;| \t".indexOf(buffer[at]) < 0;
      }
    }
    unmark(true);
    return !more;
  }

  /** Holds the current line, from {@link #start} to {@link #end}, until the next is read. */
  public byte[] bytes() {
    return buffer;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  public String text() {
    return new String(buffer, start, end - start, UTF_8);
  }

  /** Where the current line starts, in the decoded file. */
  public long offset() {
    return bufferOffset + start;
  }

  /** The current line's number in the span, from 1. */
  public long number() {
    return number;
  }

  public RowCursor.Extent extent(long entries) {
    return new RowCursor.Extent(span.start() == 0, number, entries);
  }

  /** The file and its number for a line of the span. It reads the file up to the span. */
  public String where(long line) {
    long above = 0;
    if (span.start() > 0) {
      try (LineReader before =
          new LineReader(conf, new FileSplit(span.file(), 0, span.start()), options)) {
        while (before.next()) {
          above++;
        }
      }
    }
    return span.file().name() + ", line " + (above + line);
  }

  private BadInputException unreadable(Exception e) {
    return e instanceof CharacterCodingException
        ? new BadInputException(
            span.file().name(), "it is not valid " + options.encoding() + "; check --encoding")
        : InputFiles.unreadable(span.file().name(), e);
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }
}
