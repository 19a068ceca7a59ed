package io.graphfeed.preprocess.internal.features;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the JSON values in which a manifest records a fitted codec. JSON has no
 * infinity, so one is written as text.
 */
public final class CodecState {
  private CodecState() {}

  public static Object json(double value) {
    return Double.isFinite(value) ? (Object) value : Double.toString(value);
  }

  static boolean isNumber(@Nullable Object json) {
    return json instanceof Number || "Infinity".equals(json) || "-Infinity".equals(json);
  }

  public static double number(@Nullable Object json) {
    return json instanceof Number n ? n.doubleValue() : Double.parseDouble(String.valueOf(json));
  }

  public static List<?> list(Map<String, Object> state, String key) {
    require(state.get(key) instanceof List, "the earlier dataset did not record '%s'", key);
    return (List<?>) Objects.requireNonNull(state.get(key));
  }

  public static List<String> texts(Object json) {
    return ((List<?>) json).stream().map(Object::toString).toList();
  }
}
