package io.graphfeed.dataset.internal.yaml;

import static io.graphfeed.dataset.internal.yaml.YamlPlace.quoted;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.util.Typos;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A value in a YAML file, whose accessors fail with its line and path. Scalars are text as spelt,
 * until asked otherwise.
 */
public final class YamlNode {

  private static final String NUMBER = "[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?";

  private final YamlPlace place;
  private final @Nullable Node node;
  private final boolean nullIsAbsent;

  private YamlNode(YamlPlace place, @Nullable Node node, boolean nullIsAbsent) {
    this.place = place;
    this.node = nullIsAbsent && node != null && node.getTag().equals(Tag.NULL) ? null : node;
    this.nullIsAbsent = nullIsAbsent;
  }

  static YamlNode root(@Nullable Node node, YamlParser.Errors errors) {
    return new YamlNode(new YamlPlace(errors, "", node == null ? 1 : lineOf(node)), node, false);
  }

  /** For files that Python writes, where {@code null} is no name but the lack of one. */
  public YamlNode withNullAsAbsent() {
    return new YamlNode(place, node, true);
  }

  public boolean isPresent() {
    return node != null;
  }

  public boolean isMapping() {
    return node instanceof MappingNode;
  }

  public boolean isList() {
    return node instanceof SequenceNode;
  }

  public YamlNode get(String key) {
    if (!isMapping()) {
      throw expected("a mapping with the key '" + key + "'");
    }
    return entries().getOrDefault(key, child(key, place.line(), null));
  }

  /** Passes on the key's value, if there is one, and blames it for an option that is refused. */
  public void ifPresent(String key, Consumer<YamlNode> action) {
    YamlNode value = get(key);
    if (value.isPresent()) {
      value.blaming(
          () -> {
            action.accept(value);
            return value;
          });
    }
  }

  public void ifTrue(String key, Runnable action) {
    ifPresent(
        key,
        value -> {
          if (value.flag()) {
            action.run();
          }
        });
  }

  /** Reports here an option that the API refuses. */
  public <T> T blaming(Supplier<T> call) {
    try {
      return call.get();
    } catch (InvalidOptionException e) {
      throw error(String.valueOf(e.getMessage()));
    }
  }

  /** A mapping's own entries, then those it takes from others with {@code <<}. */
  public Map<String, YamlNode> entries() {
    Map<String, YamlNode> entries = new LinkedHashMap<>();
    collect(entries, new HashSet<>());
    return entries;
  }

  private void collect(Map<String, YamlNode> entries, Set<Node> visited) {
    if (!(node instanceof MappingNode mapping)) {
      throw expected("a mapping, such as 'key: value'");
    }
    if (!visited.add(mapping)) {
      return;
    }
    Map<String, YamlNode> own = new LinkedHashMap<>();
    YamlNode merged = child("<<", place.line(), null);
    for (NodeTuple entry : mapping.getValue()) {
      int at = lineOf(entry.getKeyNode());
      String key =
          new YamlNode(new YamlPlace(place.errors(), place.path(), at), entry.getKeyNode(), false)
              .text();
      YamlNode value = child(key, at, entry.getValueNode());
      YamlNode earlier = own.put(key, value);
      if (earlier != null) {
        throw value.error("this key is already on line " + earlier.place.line());
      }
      if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
        merged = value;
      } else {
        entries.putIfAbsent(key, value);
      }
    }
    merged.oneOrMany().forEach(other -> other.collect(entries, visited));
  }

  /** Refuses every other key. */
  public YamlNode allowing(Collection<String> keys) {
    entries()
        .forEach(
            (key, value) -> {
              if (!keys.contains(key)) {
                throw value.error("there is no key " + quoted(key) + Typos.nearest(key, keys));
              }
            });
    return this;
  }

  public void refusing(List<String> keys, String why) {
    for (String key : keys) {
      if (get(key).isPresent()) {
        throw get(key).error(why);
      }
    }
  }

  /** Which one of these alternatives the mapping has. */
  public String onlyKey(List<String> keys) {
    List<String> given = entries().keySet().stream().filter(keys::contains).toList();
    if (given.isEmpty()) {
      throw error("it needs one of the keys " + keys);
    }
    refusing(given.subList(1, given.size()), "it does not go with '" + given.get(0) + "'");
    return given.get(0);
  }

  /** An absent list is an empty one. */
  public List<YamlNode> items() {
    if (node == null) {
      return List.of();
    }
    if (!(node instanceof SequenceNode list)) {
      throw expected("a list");
    }
    List<Node> items = list.getValue();
    return IntStream.range(0, items.size())
        .mapToObj(
            i -> new YamlNode(place.item(i, lineOf(items.get(i))), items.get(i), nullIsAbsent))
        .toList();
  }

  /** A single value stands for a list of one. */
  public List<YamlNode> oneOrMany() {
    return node == null || isList() ? items() : List.of(this);
  }

  public String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw expected("text");
    }
    // YAML takes an unquoted | or !x for syntax, which leaves no value or the wrong one.
    if (isBlank(scalar) || !scalar.getTag().startsWith(Tag.PREFIX)) {
      throw error("the value is missing; put one that starts with | > # & or ! in single quotes");
    }
    if (scalar.getValue().equals("\u0085")) {
      throw error("in double quotes \\N is a line break; write '\\N' in single quotes");
    }
    return scalar.getValue();
  }

  private static boolean isBlank(ScalarNode scalar) {
    return scalar.getValue().isEmpty()
        && switch (scalar.getScalarStyle()) {
          case SINGLE_QUOTED, DOUBLE_QUOTED -> false;
          default -> true;
        };
  }

  public String textOr(String absent) {
    return node == null ? absent : text();
  }

  public long count(long max) {
    return integer(1, max);
  }

  public long integer(long min, long max) {
    try {
      long value = Long.parseLong(textOr("").replace("_", ""));
      if (value >= min && value <= max) {
        return value;
      }
    } catch (NumberFormatException e) {
      throw expected("a whole number");
    }
    throw expected("a whole number from " + min + " to " + max);
  }

  public double real() {
    if (!text().matches(NUMBER)) {
      throw expected("a number, such as 0.5");
    }
    return Double.parseDouble(text());
  }

  /** Quotes keep digits as text. */
  public Object numberOrText() {
    return node instanceof ScalarNode scalar && scalar.isPlain() && text().matches(NUMBER)
        ? real()
        : text();
  }

  public boolean flag() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw expected("true or false");
    };
  }

  /** The choice that is spelt like this text, in any case. */
  public <T> T oneOf(T[] choices) {
    List<String> names =
        Stream.of(choices).map(choice -> choice.toString().toLowerCase(Locale.ROOT)).toList();
    int index = names.indexOf(text().toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw error(quoted(text()) + " is not one of " + names + Typos.nearest(text(), names));
    }
    return choices[index];
  }

  public GraphFeedException expected(String what) {
    String found = isMapping() ? "a mapping" : isList() ? "a list" : "nothing";
    if (node instanceof ScalarNode scalar && !isBlank(scalar)) {
      found = quoted(scalar.getValue());
    }
    return error("expected " + what + ", but found " + found);
  }

  public GraphFeedException error(String problem) {
    return place.error(problem);
  }

  /** Whether the error already names a place in this file. */
  public boolean isPlaceOf(GraphFeedException error) {
    return String.valueOf(error.getMessage()).startsWith(place.errors().file() + ", line ");
  }

  private YamlNode child(String key, int line, @Nullable Node value) {
    return new YamlNode(place.key(key, line), value, nullIsAbsent);
  }

  private static int lineOf(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
