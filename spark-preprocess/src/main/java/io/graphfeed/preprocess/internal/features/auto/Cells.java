package io.graphfeed.preprocess.internal.features.auto;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.VectorParser;
import io.graphfeed.preprocess.internal.read.WholeFloats;
import io.graphfeed.preprocess.internal.read.notation.Notation;
import io.graphfeed.preprocess.internal.read.notation.Reading;
import io.graphfeed.preprocess.internal.read.notation.TextReadings;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over a raw row, which has a cell for each column: a byte for its form, its length, and
 * its bytes. Text is kept as it is, since only all rows together show what it means.
 */
final class Cells {
  /** What a cell's bytes are. */
  enum Form {
    MISSING,
    TEXT,
    /** Texts, each of which ends with {@link #END}. */
    TEXTS,
    NUMBER,
    NUMBERS,
    /** Microseconds, as a double. */
    TIME
  }

  /** No UTF-8 text has this byte. */
  static final byte END = (byte) 0xFF;

  private static final Form[] FORMS = Form.values();
  // A cell's first byte holds its length, unless that is this or more.
  private static final int LONG = 31;

  private final TextReadings readings;
  private byte[] bytes = {};
  private Form form = Form.MISSING;
  private int start;
  private int end;
  private int rowEnd;

  Cells(Notation notation) {
    readings = new TextReadings(notation);
  }

  static void put(Form form, ValueColumn content, ValueColumn out) {
    int length = form == Form.MISSING ? 0 : content.pending();
    ElementBytes.putBits(DType.UINT8, form.ordinal() << 5 | Math.min(length, LONG), out);
    if (length >= LONG) {
      ElementBytes.putBits(DType.INT32, length, out);
    }
    out.append(content.bytes(), 0, length);
  }

  /** All cells of a row of -1 are missing. */
  void open(ValueColumn raw, int row) {
    bytes = raw.bytes();
    end = row < 0 ? 0 : raw.start(row);
    rowEnd = row < 0 ? 0 : raw.end(row);
  }

  void next() {
    if (end == rowEnd) {
      form = Form.MISSING;
      return;
    }
    form = FORMS[(bytes[end] & 0xFF) >> 5];
    int length = bytes[end] & LONG;
    start = end + 1;
    if (length == LONG) {
      length = (int) ElementBytes.bits(DType.INT32, bytes, start);
      start += Integer.BYTES;
    }
    end = start + length;
  }

  Form form() {
    return form;
  }

  boolean isMissing() {
    return form == Form.MISSING;
  }

  int length() {
    return end - start;
  }

  /** Whether it is written like the code 007, and not like a number. */
  boolean isPadded() {
    return form == Form.TEXT
        && length() > 1
        && bytes[start] == '0'
        && Character.isDigit(bytes[start + 1]);
  }

  /** Those of the wanted readings that suit the cell. */
  int read(int wanted) {
    return switch (form) {
      case TEXT -> readings.read(bytes, start, end, wanted);
      case NUMBER -> {
        boolean flag = doubleAt(start) == 0 || doubleAt(start) == 1;
        yield wanted & (Reading.NUMBERS | (flag ? Reading.BOOLEAN.bit() : 0));
      }
      case TIME -> wanted & Reading.DATES;
      default -> 0;
    };
  }

  /** Follows a {@link #read} that the reading suited. It is not finite if it is missing. */
  double value(Reading reading) {
    return form == Form.TEXT ? readings.value(reading) : doubleAt(start);
  }

  private double doubleAt(int at) {
    return Double.longBitsToDouble(ElementBytes.bits(DType.FLOAT64, bytes, at));
  }

  String text() {
    return switch (form) {
      case TEXT -> new String(bytes, start, length(), UTF_8);
      case NUMBER -> WholeFloats.spelling(doubleAt(start), Double.BYTES);
      case TIME -> Instant.EPOCH.plus((long) doubleAt(start), ChronoUnit.MICROS).toString();
      case TEXTS, NUMBERS -> String.join(" ", elements());
      case MISSING -> "";
    };
  }

  /** Whether it is an array, or text in brackets as JSON, Python and PostgreSQL write arrays. */
  boolean isArray() {
    return form == Form.TEXTS
        || form == Form.NUMBERS
        || (form == Form.TEXT
            && ((bytes[start] == '[' && bytes[end - 1] == ']')
                || (bytes[start] == '{' && bytes[end - 1] == '}')));
  }

  /** Its elements that are there. Text is split at commas, semicolons and bars outside quotes. */
  List<String> elements() {
    if (form == Form.NUMBERS) {
      return doubles()
          .filter(value -> !Double.isNaN(value))
          .mapToObj(value -> WholeFloats.spelling(value, Double.BYTES))
          .toList();
    }
    String text = form == Form.TEXTS ? "" : text();
    List<String> parts =
        form == Form.TEXTS
            ? texts()
            : split(isArray() ? text.substring(1, text.length() - 1) : text);
    return parts.stream().map(String::strip).filter(part -> !part.isEmpty()).toList();
  }

  private List<String> texts() {
    List<String> parts = new ArrayList<>();
    for (int from = start, at = start; at < end; at++) {
      if (bytes[at] == END) {
        parts.add(new String(bytes, from, at - from, UTF_8));
        from = at + 1;
      }
    }
    return parts;
  }

  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    char quote = 0;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (quote != 0 && c == '\\' && at + 1 < text.length()) {
        part.append(text.charAt(++at));
      } else if (c == quote) {
        quote = 0;
      } else if (quote == 0 && part.isEmpty() && (c == '"' || c == '\'')) {
        quote = c;
      } else if (quote == 0 && (c == ',' || c == ';' || c == '|')) {
        parts.add(part.toString());
        part.setLength(0);
      } else if (c != ' ' || !part.isEmpty()) {
        part.append(c);
      }
    }
    parts.add(part.toString());
    return parts;
  }

  private DoubleStream doubles() {
    return Arrays.stream(stored());
  }

  private double[] stored() {
    double[] values = new double[length() / Double.BYTES];
    Arrays.setAll(values, i -> doubleAt(start + i * Double.BYTES));
    return values;
  }

  /** Its elements as numbers, with NaN for a missing one, or null if any is no number. */
  double @Nullable [] numbers() {
    if (form == Form.NUMBER || form == Form.NUMBERS) {
      return stored();
    }
    DoubleStream.Builder values = DoubleStream.builder();
    if (form == Form.TEXTS) {
      for (int from = start, at = start; at < end; at++) {
        if (bytes[at] == END) {
          if (from < at && readings.read(bytes, from, at, Reading.NUMBER.bit()) == 0) {
            return null;
          }
          values.add(from < at ? readings.value(Reading.NUMBER) : Double.NaN);
          from = at + 1;
        }
      }
      return values.build().toArray();
    }
    NumberSink sink =
        new NumberSink() {
          @Override
          public @Nullable String acceptReal(double value) {
            values.add(value);
            return null;
          }

          @Override
          public @Nullable String acceptMissing() {
            return acceptReal(Double.NaN);
          }
        };
    return form == Form.TEXT && VectorParser.parse(bytes, start, end, '.', sink) == null
        ? values.build().toArray()
        : null;
  }
}
