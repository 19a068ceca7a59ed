package io.graphfeed.preprocess.internal.features.category;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.features.codec.RowWriter;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.CategoryNames;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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
        .map(name -> Map.entry(idOf(name), name))
        .sorted(Map.Entry.comparingByKey(Id::compare))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** The integer from 0 and below the limit that a name spells, or {@link #UNKNOWN}. */
  public static int integerBelow(int limit, String name) {
    Id id = idOf(name);
    return id.isNumber() && id.number() >= 0 && id.number() < limit ? (int) id.number() : UNKNOWN;
  }

  private static Id idOf(String name) {
    byte[] utf8 = name.getBytes(UTF_8);
    Id id = new Id();
    id.setSpelling(utf8, 0, utf8.length);
    return id;
  }

  public int size() {
    return size;
  }

  public List<String> names() {
    return names;
  }

  public int codeOf(String name) {
    if (names.isEmpty()) {
      return integerBelow(size, name);
    }
    Integer code = codes.get(name);
    return code != null ? code : codes.getOrDefault(CategoryNames.key(name), UNKNOWN);
  }

  /** Sets the element of each known category. An absent row has no tokens. */
  public void putMultiHot(@Nullable CategoryTokens tokens, RowWriter out) {
    out.zeros();
    while (tokens != null && tokens.next()) {
      int code = codeOf(tokens.text());
      if (code != UNKNOWN) {
        out.setOne(code);
      }
    }
  }
}
