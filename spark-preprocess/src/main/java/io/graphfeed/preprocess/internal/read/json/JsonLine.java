package io.graphfeed.preprocess.internal.read.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.VectorParser;
import io.graphfeed.preprocess.internal.read.text.ByteWords;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses a JSON object into the text of the wanted keys' values, with nested arrays flattened. */
final class JsonLine {
  enum Kind {
    NULL,
    INTEGER,
    REAL,
    TEXT,
    OBJECT
  }

  private final JsonFactory json = factory();
  private final Map<String, Integer> columns = new HashMap<>();
  private final int[] firsts;
  private final int[] counts;
  private final boolean[] arrays;
  private byte[] text = new byte[256];
  private int[] ends = new int[16];
  private Kind[] kinds = new Kind[16];
  private int values;

  JsonLine(List<String> keys) {
    keys.forEach(key -> columns.put(key, columns.size()));
    firsts = new int[keys.size()];
    counts = new int[keys.size()];
    arrays = new boolean[keys.size()];
  }

  /** Takes NaN and Infinity, which Python writes. */
  static JsonFactory factory() {
    return JsonFactory.builder()
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
        .disable(JsonFactory.Feature.CHARSET_DETECTION)
        .build();
  }

  /** Returns null, or what is wrong with the line. */
  @Nullable String parse(byte[] line, int start, int end) {
    if (!ByteWords.isUtf8(line, start, end)) {
      return "the line is not UTF-8; name the file's encoding with --encoding";
    }
    values = 0;
    Arrays.fill(firsts, -1);
    try (JsonParser parser = json.createParser(line, start, end - start)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return "the line is not a JSON object";
      }
      for (String key; (key = parser.nextFieldName()) != null; ) {
        Integer column = columns.get(key);
        parser.nextToken();
        if (column == null) {
          parser.skipChildren();
          continue;
        }
        String problem = firsts[column] >= 0 ? "comes twice" : read(parser, column);
        if (problem != null) {
          return "the key " + Rows.quote(key) + " " + problem;
        }
      }
      return parser.nextToken() == null ? null : "the line goes on after its JSON object";
    } catch (IOException e) {
      return malformed(e);
    }
  }

  static String malformed(IOException e) {
    String cause = e instanceof JsonProcessingException own ? own.getOriginalMessage() : "" + e;
    // Jackson goes on about its settings and its own count of lines.
    return "the line is not valid JSON: " + cause.split(": | \\(start marker| \\(for |\n", 2)[0];
  }

  private @Nullable String read(JsonParser parser, int column) throws IOException {
    firsts[column] = values;
    arrays[column] = parser.currentToken() == JsonToken.START_ARRAY;
    int depth = 0;
    for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
      switch (token) {
        case START_ARRAY -> depth++;
        case END_ARRAY -> depth--;
        case START_OBJECT -> {
          parser.skipChildren();
          add(Kind.OBJECT, "{...}".getBytes(US_ASCII));
        }
        case VALUE_NULL -> add(Kind.NULL, new byte[0]);
        default -> {
          if (!addScalar(parser, token)) {
            return "has half of a surrogate pair";
          }
        }
      }
      counts[column] = values - firsts[column];
      if (counts[column] > VectorParser.MAX_VALUES) {
        return VectorParser.TOO_MANY_VALUES;
      }
      if (depth == 0) {
        return null;
      }
    }
  }

  private boolean addScalar(JsonParser parser, JsonToken token) throws IOException {
    Kind kind =
        token == JsonToken.VALUE_NUMBER_INT
            ? Kind.INTEGER
            : token == JsonToken.VALUE_NUMBER_FLOAT ? Kind.REAL : Kind.TEXT;
    char[] chars = parser.getTextCharacters();
    int offset = parser.getTextOffset();
    int length = parser.getTextLength();
    int at = append(kind, length);
    for (int i = 0; i < length; i++) {
      if (chars[offset + i] >= 0x80) {
        values--;
        String spelling = new String(chars, offset, length);
        add(kind, spelling.getBytes(UTF_8));
        return spelling.equals(string(values - 1));
      }
      text[at + i] = (byte) chars[offset + i];
    }
    return true;
  }

  private void add(Kind kind, byte[] spelling) {
    int at = append(kind, spelling.length);
    System.arraycopy(spelling, 0, text, at, spelling.length);
  }

  /** Adds a value, and returns where its bytes go. */
  private int append(Kind kind, int length) {
    int at = start(values);
    if (at + length > text.length) {
      text = Arrays.copyOf(text, 2 * (at + length));
    }
    if (values == ends.length) {
      ends = Arrays.copyOf(ends, 2 * values);
      kinds = Arrays.copyOf(kinds, 2 * values);
    }
    kinds[values] = kind;
    ends[values++] = at + length;
    return at;
  }

  /** Whether the key is left out, or is null. */
  boolean isAbsent(int column) {
    return firsts[column] < 0 || (!arrays[column] && kinds[firsts[column]] == Kind.NULL);
  }

  boolean isArray(int column) {
    return arrays[column];
  }

  /** The number of the column's first value. */
  int first(int column) {
    return firsts[column];
  }

  int count(int column) {
    return counts[column];
  }

  Kind kind(int value) {
    return kinds[value];
  }

  byte[] bytes() {
    return text;
  }

  int start(int value) {
    return value == 0 ? 0 : ends[value - 1];
  }

  int end(int value) {
    return ends[value];
  }

  String string(int value) {
    return new String(text, start(value), end(value) - start(value), UTF_8);
  }
}
