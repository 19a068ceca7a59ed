package io.graphfeed.loader.spark.internal.table.content;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Task;
import io.graphfeed.loader.internal.graph.TypeChoice;
import io.graphfeed.loader.internal.options.PlacementOptions;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.Spelling;
import io.graphfeed.loader.internal.options.model.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that a SQL table's keys, which are all text, give to declared options. */
record TableKeys(OptionValues given) {
  static final Option<Integer> PARTITIONS =
      Option.of("partitions", "N", ValueType.INT, "The number of Spark tasks.");

  private static final Option<String> TYPE =
      Option.of("type", "TYPE", ValueType.TEXT, "The node or edge type.");
  private static final Pattern NUMBERED = Pattern.compile("(.*)\\.([0-9]{1,9})");

  /** For a table of stored rows. {@code more} are the options that only this one has. */
  static TableKeys ofScan(Map<String, String> keys, String owner, Option<?>... more) {
    return read(
        Option.concat(List.of(more), List.of(TYPE, PARTITIONS, PlacementOptions.NO_VERIFY)),
        keys,
        owner);
  }

  /**
   * An option is repeated as {@code key.1}, {@code key.2} and so on.
   *
   * @param owner what takes the options, for messages
   */
  static TableKeys read(List<Option<?>> known, Map<String, String> keys, String owner) {
    Map<Option<?>, TreeMap<Integer, String>> texts = new LinkedHashMap<>();
    keys.forEach(
        (key, text) -> {
          require(text != null, "the option '%s' has no value", key);
          Matcher numbered = NUMBERED.matcher(key);
          boolean repeated = numbered.matches();
          String name = repeated ? numbered.group(1) : key;
          Option<?> negated = negatedBy(name, known);
          texts
              .computeIfAbsent(
                  negated == null ? Option.find(known, name, owner) : negated,
                  first -> new TreeMap<>())
              .put(
                  repeated ? Integer.parseInt(numbered.group(2)) : -1,
                  negated == null ? text : opposite(text));
        });
    OptionValues given = new OptionValues(Spelling.KEYWORD);
    texts.forEach(
        (option, byPlace) -> {
          List<String> all = List.copyOf(byPlace.values());
          given.set(option, all.size() == 1 ? all.get(0) : all);
        });
    return new TableKeys(given);
  }

  /** As {@code no_shuffle} negates {@code shuffle}. */
  private static @Nullable Option<?> negatedBy(String key, List<Option<?>> known) {
    String name = Option.nameOf(key);
    return known.stream()
        .filter(
            option ->
                option.type().shape == ValueType.Shape.NEGATABLE
                    && name.equals("no-" + option.name()))
        .findAny()
        .orElse(null);
  }

  // Any other text is left for the option's type to refuse.
  private static String opposite(String text) {
    return text.equalsIgnoreCase("true") ? "false" : text.equalsIgnoreCase("false") ? "true" : text;
  }

  boolean verifies() {
    return !given.has(PlacementOptions.NO_VERIFY);
  }

  /** One of a task's types. */
  String type(Task task) {
    List<String> types = task.types();
    String type = given.find(TYPE).orElse(types.size() == 1 ? types.get(0) : "");
    require(
        types.contains(type),
        "set the option 'type' to one of %s, which task '%s' is on",
        types,
        task.name());
    return type;
  }

  String type(GraphDataset data, boolean edges) {
    List<String> types = TypeChoice.all(data, edges);
    require(given.has(TYPE) || types.size() == 1, "set the option 'type' to one of %s", types);
    return TypeChoice.choose(data, edges, given.find(TYPE).orElse(null));
  }

  @Nullable Integer partitions() {
    Integer count = given.find(PARTITIONS).orElse(null);
    require(count == null || count > 0, "the option 'partitions' is 1 or more, not %d", count);
    return count;
  }
}
