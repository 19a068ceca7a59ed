package io.graphfeed.preprocess.internal.read.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.ColumnNameHint;
import io.graphfeed.preprocess.internal.read.ColumnResolver;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.SourceColumn;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.text.LineReader;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Finds the columns of a JSON Lines table in its first lines, since any one line may lack keys. */
final class JsonKeys {
  private static final int FEWEST_LINES = 200;
  private static final int MOST_BYTES = 32 << 20;
  private static final int MOST_KEYS = 100_000;
  // No line has it, so a search for it goes as far as it may.
  private static final String NO_KEY = "\0";

  private final JsonFactory json = JsonLine.factory();
  private final Set<String> keys = new LinkedHashSet<>();
  private final Set<String> arrays = new LinkedHashSet<>();
  private final Set<String> nested = new LinkedHashSet<>();
  private final Map<String, Integer> firstLine = new HashMap<>();
  private boolean ordered = true;
  private long objects;
  private long lines;
  private long bytes;
  private boolean complete = true;
  private @Nullable BadInputException firstFault;

  /** Reads on until it has met the wanted keys with a value, within a bound. */
  JsonKeys(
      Configuration conf, List<InputFiles.File> files, TextOptions options, List<String> wanted) {
    Set<String> unseen = new LinkedHashSet<>(wanted);
    for (int i = 0; i < files.size() && complete; i++) {
      try (LineReader file = new LineReader(conf, FileSplit.whole(files.get(i)), options)) {
        while (complete && file.next()) {
          if (!file.hasOnly(" \t")) {
            add(file, unseen);
          }
          bytes += 1 + file.end() - file.start();
          boolean enough = lines >= FEWEST_LINES && (unseen.isEmpty() || objects == 0);
          complete = !enough && bytes < MOST_BYTES && keys.size() < MOST_KEYS;
        }
      }
    }
    // A few bad lines are left to the scan, which may reject them.
    if (firstFault != null && 2 * objects < lines) {
      throw firstFault;
    }
  }

  /** The keys of as many lines as the bound allows. */
  static List<SourceColumn> allColumns(
      Configuration conf, List<InputFiles.File> files, TextOptions options) {
    JsonKeys found = new JsonKeys(conf, files, options, List.of(NO_KEY));
    return found.keys.stream()
        .map(
            key ->
                new SourceColumn(
                    key,
                    found.nested.contains(key)
                        ? SourceColumn.Values.UNREADABLE
                        : found.holdsArrays(key)
                            ? SourceColumn.Values.TEXTS
                            : SourceColumn.Values.TEXT,
                    false))
        .toList();
  }

  private void add(LineReader line, Set<String> unseen) {
    lines++;
    Map<String, JsonToken> found = new LinkedHashMap<>();
    String problem = keysOf(line, found);
    if (problem != null) {
      if (firstFault == null) {
        firstFault =
            line.error(
                problem
                    + "; JSON Lines has one whole object on each line, and other JSON can be"
                    + " passed as a DataFrame");
      }
      return;
    }
    if (objects++ == 0) {
      found.keySet().forEach(key -> firstLine.put(key, firstLine.size()));
    }
    int previous = -1;
    for (Map.Entry<String, JsonToken> entry : found.entrySet()) {
      String key = entry.getKey();
      keys.add(key);
      if (entry.getValue() == JsonToken.START_ARRAY) {
        arrays.add(key);
      } else if (entry.getValue() == JsonToken.START_OBJECT) {
        nested.add(key);
      }
      if (entry.getValue() != JsonToken.VALUE_NULL) {
        unseen.remove(key);
      }
      int position = firstLine.getOrDefault(key, Integer.MAX_VALUE);
      ordered &= position >= previous;
      previous = position;
    }
  }

  private @Nullable String keysOf(LineReader line, Map<String, JsonToken> found) {
    try (JsonParser parser =
        json.createParser(line.bytes(), line.start(), line.end() - line.start())) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return "the line is not a JSON object";
      }
      for (String key; found.size() < MOST_KEYS && (key = parser.nextFieldName()) != null; ) {
        found.put(key, parser.nextToken());
        parser.skipChildren();
      }
      return null;
    } catch (IOException e) {
      return JsonLine.malformed(e);
    }
  }

  boolean holdsArrays(String key) {
    return arrays.contains(key);
  }

  /** The keys that each field means. A position is that of a key in the first line. */
  List<List<String>> resolve(String table, List<Field> fields) {
    if (lines == 0) {
      return fields.stream().map(Field::columns).toList();
    }
    List<String> names = List.copyOf(keys);
    int[][] columns = columns(table).of(fields);
    if (!ordered && !fields.stream().allMatch(field -> isByName(field, names))) {
      throw new BadInputException(
          table, "its lines differ in the order of their keys; give columns by name");
    }
    return Arrays.stream(columns)
        .map(at -> Arrays.stream(at).mapToObj(names::get).toList())
        .toList();
  }

  private boolean isByName(Field field, List<String> names) {
    if (field.isDefault()) {
      return field.columns().contains(Field.NODE)
          ? names.stream().filter(ColumnNameHint.NODE::matches).count() == 1
          : ColumnNameHint.nameBothEnds(names);
    }
    return keys.containsAll(field.columns()) || field.names().equals(field.columns());
  }

  ColumnResolver columns(String table) {
    String searched = complete ? table : table + ", lines 1 to " + lines;
    return new ColumnResolver(searched, firstLine.size(), List.copyOf(keys));
  }

  boolean isEmpty() {
    return lines == 0;
  }
}
