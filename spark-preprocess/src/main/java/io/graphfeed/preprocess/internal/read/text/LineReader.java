package io.graphfeed.preprocess.internal.read.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;

/** Reads the lines of a file split without copying them. They may end in LF, CRLF or CR. */
public final class LineReader implements AutoCloseable {
  public static final int MAX_BYTES = 16 << 20;
  public static final int BUFFER_BYTES = 1 << 18;

  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final int NO_MARK = -1;
  // Two words of digits and a CRLF.
  private static final int INTEGER_ROOM = 2 * Long.BYTES + 2;
  private static final long[] TENS = LongStream.iterate(1, ten -> 10 * ten).limit(9).toArray();

  private final Configuration conf;
  private final FileSplit split;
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

  public LineReader(Configuration conf, FileSplit split, TextOptions options) {
    this.conf = conf;
    this.split = split;
    this.options = options;
    this.bufferOffset = split.start();
    try {
      in = TextStreams.open(conf, split.file(), split.start(), options);
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
    if (split.start() > 0) {
      // The split before this one reads the line that it ends in.
      nextInFile();
      number = 0;
    }
  }

  public boolean next() {
    return bufferOffset + next <= split.end() && nextInFile();
  }

  /** Goes on past the end of the split. */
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
    // Any line may start with a byte-order mark, because files are joined with cat.
    if (length >= 3 && Arrays.equals(buffer, start, start + 3, BYTE_ORDER_MARK, 0, 3)) {
      start += 3;
    }
    return true;
  }

  /**
   * Takes the next line only if it is just as many unsigned integers as {@code values} holds, in
   * canonical form and with one separator between them. A space as the delimiter also stands for a
   * tab. It may decline any line.
   */
  public boolean nextIntegers(char delimiter, long[] values) {
    if (bufferOffset + next > split.end()) {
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
      if (after != delimiter && (after != '\t' || delimiter != ' ')) {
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
      more = !hasOnly(",;| \t");
    }
    unmark(true);
    return !more;
  }

  public boolean hasOnly(String characters) {
    int at = start;
    while (at < end && characters.indexOf(buffer[at]) >= 0) {
      at++;
    }
    return at == end;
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

  public byte[] copy() {
    return Arrays.copyOfRange(buffer, start, end);
  }

  public String text() {
    return new String(buffer, start, end - start, UTF_8);
  }

  /** Where the current line starts, in the decoded file. */
  public long offset() {
    return bufferOffset + start;
  }

  /** The current line's number in the split, from 1. */
  public long number() {
    return number;
  }

  /** The file and its number for a line of the split. It reads the file up to the split. */
  public String where(long line) {
    long above = 0;
    if (split.start() > 0) {
      try (LineReader before =
          new LineReader(conf, new FileSplit(split.file(), 0, split.start()), options)) {
        while (before.next()) {
          above++;
        }
      }
    }
    return split.file().name() + ", line " + (above + line);
  }

  /** An error at the current line. */
  public BadInputException error(String problem) {
    return new BadInputException(where(Math.max(1, number)), problem);
  }

  private BadInputException unreadable(Exception e) {
    return e instanceof CharacterCodingException
        ? new BadInputException(
            split.file().name(), "it is not valid " + options.encoding() + "; check --encoding")
        : InputFiles.unreadable(split.file().name(), e);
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
