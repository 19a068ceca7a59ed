package io.graphfeed.loader.internal.options.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of a map, which flags and SQL write as {@code KEY=VALUE}. */
public record KeyValue<V>(String key, V value) {
  /** The two sides of the {@code =} at this index, or null if one would be empty. */
  public static @Nullable KeyValue<String> splitAt(String text, int equals) {
    return equals > 0 && equals < text.length() - 1
        ? new KeyValue<>(text.substring(0, equals), text.substring(equals + 1))
        : null;
  }

  @Override
  public String toString() {
    String text =
        value instanceof List<?> list
            ? list.stream().map(String::valueOf).collect(joining(","))
            : value.toString();
    return key.isEmpty() ? text : key + "=" + text;
  }
}
