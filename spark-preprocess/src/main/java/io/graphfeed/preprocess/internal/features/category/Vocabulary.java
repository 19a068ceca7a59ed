package io.graphfeed.preprocess.internal.features.category;

import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.CategoryNames;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives categories their codes. With no names, the integers below its size are their own codes. */
public final class Vocabulary implements Serializable {
  private static final long serialVersionUID = 1;

  public static final int UNKNOWN = -1;

  private final int size;
  private final List<String> names;
  private final Map<String, Integer> codes = new HashMap<>();

  private Vocabulary(int size, List<String> names) {
    this.size = size;
    this.names = List.copyOf(names);
    for (int code = 0; code < names.size(); code++) {
      codes.put(names.get(code), code);
      codes.putIfAbsent(CategoryNames.key(names.get(code)), code);
    }
  }

  public static Vocabulary of(List<String> names) {
    return new Vocabulary(names.size(), names);
  }

  public static Vocabulary integers(int size) {
    return new Vocabulary(size, List.of());
  }

  public static List<String> inIdOrder(Collection<String> names) {
    return names.stream()
        .map(name -> Map.entry(Id.of(name), name))
        .sorted(Map.Entry.comparingByKey(Id::compare))
        .map(Map.Entry::getValue)
        .toList();
  }

  public int size() {
    return size;
  }

  public List<String> names() {
    return names;
  }

  public int codeOf(String name) {
    if (names.isEmpty()) {
      return CategoryNames.integerBelow(size, name);
    }
    Integer code = codes.get(name);
    return code != null ? code : codes.getOrDefault(CategoryNames.key(name), UNKNOWN);
  }
}
