package io.graphfeed.preprocess.internal.features.auto;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became of one of a table's columns.
 *
 * @param encoding null if it is left out
 * @param note says so in words, with the reason
 */
public record Choice(String column, @Nullable Encoding encoding, String note)
    implements Serializable {
  /** A reason reads like "it is a key". */
  public static Choice leftOut(String column, String reason) {
    return new Choice(column, null, "left out: " + reason);
  }

  Map<String, Object> state() {
    Map<String, Object> state = new LinkedHashMap<>();
    state.put("column", column);
    state.put("note", note);
    if (encoding != null) {
      state.putAll(encoding.state());
    }
    return state;
  }

  static Choice of(Map<?, ?> state) {
    return new Choice(
        String.valueOf(state.get("column")),
        state.containsKey("kind") ? Encoding.of(state) : null,
        String.valueOf(state.get("note")));
  }
}
