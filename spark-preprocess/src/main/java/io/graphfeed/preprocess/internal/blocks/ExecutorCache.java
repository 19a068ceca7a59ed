package io.graphfeed.preprocess.internal.blocks;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Lets the tasks of one executor share a read-only value that is made from a {@link SpillFile}. */
public final class ExecutorCache {
  // Weak, so that a value goes once its stage has ended.
  private static final Map<List<Object>, WeakReference<Object>> VALUES = new HashMap<>();

  private ExecutorCache() {}

  public static synchronized <T> T get(SpillFile<?> source, Class<T> type, Supplier<T> factory) {
    List<Object> key = List.of(source.file(), type);
    WeakReference<Object> known = VALUES.get(key);
    Object value = known == null ? null : known.get();
    if (value == null) {
      VALUES.values().removeIf(other -> other.refersTo(null));
      value = factory.get();
      VALUES.put(key, new WeakReference<>(value));
    }
    return type.cast(value);
  }
}
