package io.graphfeed.preprocess.internal.features.category;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.TextSink;
import io.graphfeed.preprocess.internal.read.VectorParser;
import io.graphfeed.preprocess.internal.read.WholeFloats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Appends a row's texts as {@link CategoryTokens}, split at a literal separator if there is one.
 */
public final class TokenSink implements TextSink {

  private final byte @Nullable [] separator;
  private final @Nullable Integer size;
  private final boolean lists;
  private final Id id = new Id();
  private ValueColumn out = new ValueColumn();
  private int present;
  private int missing;

  /**
   * With a {@code size}, every category is an integer from 0 and below it. Where rows are {@code
   * lists} with no separator, a text such as {@code [3, 7]} is an array.
   */
  public TokenSink(boolean lists, @Nullable String separator, @Nullable Integer size) {
    this.separator = separator == null ? null : separator.getBytes(UTF_8);
    this.size = size;
    this.lists = lists;
  }

  /** Leaves the row for the caller to end. */
  public void read(Rows rows, int field, ValueColumn column) {
    out = column;
    present = 0;
    missing = 0;
    rows.texts(field, this);
  }

  /** How many of the row's texts were there, before any splitting. */
  public int present() {
    return present;
  }

  public int missing() {
    return missing;
  }

  @Override
  public @Nullable String acceptMissing() {
    missing++;
    CategoryTokens.putMissing(out);
    return null;
  }

  @Override
  public @Nullable String accept(byte[] utf8, int start, int end) {
    if (start == end) {
      return acceptMissing();
    }
    present++;
    if (separator == null) {
      return lists && VectorParser.isList(utf8, start, end)
          ? putArray(utf8, start, end)
          : put(utf8, start, end);
    }
    for (int from = start; from < end; ) {
      int to = find(separator, utf8, from, end);
      String problem = putPart(utf8, from, to);
      if (problem != null) {
        return "has a part that " + problem;
      }
      from = to + separator.length;
    }
    return null;
  }

  private @Nullable String putArray(byte[] text, int start, int end) {
    List<String> elements = new ArrayList<>();
    NumberSink spelling =
        new NumberSink() {
          @Override
          public @Nullable String acceptInteger(long value) {
            elements.add(Long.toString(value));
            return null;
          }

          @Override
          public @Nullable String acceptReal(double value) {
            elements.add(WholeFloats.spelling(value, Double.BYTES));
            return null;
          }
        };
    if (VectorParser.parse(text, start, end, '.', spelling) != null) {
      // [deleted] and 10 Downing Street are names.
      boolean list =
          text[start] == '['
              && (VectorParser.indexOf(text, start, end, ',') < end
                  || text[start + 1] == '\''
                  || text[start + 1] == '"');
      return list
          ? "looks like a list, but not of numbers; write it as a|b and give that separator"
          : put(text, start, end);
    }
    for (String element : elements) {
      String problem = put(element.getBytes(UTF_8), 0, element.length());
      if (problem != null) {
        return "has a part that " + problem;
      }
    }
    return null;
  }

  private static int find(byte[] mark, byte[] text, int start, int end) {
    for (int at = start; at <= end - mark.length; at++) {
      if (text[at] == mark[0] && Arrays.equals(text, at, at + mark.length, mark, 0, mark.length)) {
        return at;
      }
    }
    return end;
  }

  private @Nullable String putPart(byte[] text, int start, int end) {
    while (start < end && text[start] == ' ') {
      start++;
    }
    while (start < end && text[end - 1] == ' ') {
      end--;
    }
    return start == end ? null : put(text, start, end);
  }

  private @Nullable String put(byte[] text, int start, int end) {
    if (end - start > Id.MAX_BYTES) {
      return "is longer than " + Id.MAX_BYTES + " bytes";
    }
    // pandas writes 3 as 3.0 once its column has a gap.
    boolean pointZero = end - start > 2 && text[end - 2] == '.' && text[end - 1] == '0';
    int digitsEnd = pointZero ? end - 2 : end;
    id.setSpelling(text, start, digitsEnd);
    if (size != null && !(id.isNumber() && id.number() >= 0 && id.number() < size)) {
      return "is not an integer from 0 to " + (size - 1) + ", as the size of " + size + " says";
    }
    CategoryTokens.put(text, start, id.isNumber() ? digitsEnd : end, out);
    return null;
  }
}
