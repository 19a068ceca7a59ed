package io.graphfeed.loader.internal.ids;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.util.List;

/**
 * Some nodes' or edges' original ids.
 *
 * @param values each a Long or a String, as its type's ids are
 */
public record IdValues(List<Object> values) {
  public List<String> texts() {
    return values.stream().map(Object::toString).toList();
  }

  public long[] integers() {
    long[] integers = new long[values.size()];
    for (int i = 0; i < integers.length; i++) {
      Object id = values.get(i);
      require(id instanceof Long, "the ids of this type are text, such as '%s', not integers", id);
      integers[i] = (Long) id;
    }
    return integers;
  }
}
