package io.graphfeed.preprocess.internal.attributes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdTable;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads each row's node or edge type, and keeps one {@code T} for each type that it has seen. */
public final class TypeReader<T> {
  private static final int MAX_NAME_BYTES = 256;

  private final TypePattern pattern;
  private final int firstField;
  private final Function<String, T> factory;
  private final IdTable names = new IdTable();
  private final Map<Long, T> byNames = new LinkedHashMap<>();
  private final Id name = new Id();
  private @Nullable T fixed;

  /** The pattern's columns are the fields from {@code firstField} on. */
  public TypeReader(TypePattern pattern, int firstField, Function<String, T> factory) {
    this.pattern = pattern;
    this.firstField = firstField;
    this.factory = factory;
  }

  public static List<Field> fields(TypePattern pattern) {
    return pattern.columns().stream().map(Field::label).toList();
  }

  /** Null if the row was rejected. */
  public @Nullable T read(Rows rows) {
    if (fixed != null) {
      return fixed;
    }
    T kept;
    try {
      long key = 0;
      for (int c = 0; c < pattern.columns().size(); c++) {
        key = (key << 20) | names.indexOf(name(rows, c));
      }
      kept = byNames.get(key);
      if (kept == null) {
        kept = factory.apply(spelling(rows));
        byNames.put(key, kept);
      }
    } catch (BadInputException problem) {
      rows.reject(problem);
      kept = null;
    }
    // Refused names count too, since they are kept.
    if (byNames.size() > TypePattern.MAX_TYPES || names.size() > 3 * TypePattern.MAX_TYPES) {
      throw rows.error(firstField, "there are over " + TypePattern.MAX_TYPES + " types");
    }
    fixed = pattern.isFixed() ? kept : null;
    return kept;
  }

  private Id name(Rows rows, int column) {
    if (!rows.id(firstField + column, name)) {
      throw rows.error(firstField + column, "the type is missing");
    }
    return name;
  }

  private String spelling(Rows rows) {
    List<String> values = new ArrayList<>();
    for (int c = 0; c < pattern.columns().size(); c++) {
      String value = name(rows, c).toString();
      if (value.contains(":") || value.getBytes(UTF_8).length > MAX_NAME_BYTES) {
        throw rows.error(
            firstField + c,
            "%s cannot name a type, which has no colon and at most %d bytes"
                .formatted(Rows.quote(value), MAX_NAME_BYTES));
      }
      values.add(value);
    }
    return pattern.fill(values);
  }

  public Collection<T> all() {
    return byNames.values();
  }
}
