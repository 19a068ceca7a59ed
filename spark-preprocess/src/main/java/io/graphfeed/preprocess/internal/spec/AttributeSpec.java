package io.graphfeed.preprocess.internal.spec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.auto.AutoCodec;
import java.io.Serializable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The features, time and tasks that a table's rows carry besides their ids.
 *
 * @param weighted whether the first feature is the edge's weight
 */
public record AttributeSpec(
    List<Named> features, boolean weighted, @Nullable String time, List<TaskSpec> tasks)
    implements Serializable {
  public static final String WEIGHT = "weight";
  public static final String TIME = GraphSchema.TIME;
  public static final int MAX_TASKS = 30;

  /** One feature. */
  public record Named(String name, Codec codec) implements Serializable {}

  public AttributeSpec {
    require(tasks.size() <= MAX_TASKS, "a table has at most %d tasks", MAX_TASKS);
    requireDistinct("task", tasks.stream().map(TaskSpec::name).toList());
    requireDistinct("feature", namesOf(features, time));
    requireDistinct(
        "feature", features.stream().flatMap(f -> f.codec.names(f.name).stream()).toList());
    for (TaskSpec task : tasks) {
      require(
          time != null || !task.isSplitByTime(),
          "task '%s' is split by time, so its table needs a time column; a task at a job's top level"
              + " can take its nodes' times instead",
          task.name());
    }
  }

  static void requireDistinct(String what, List<String> names) {
    Set<String> seen = new HashSet<>();
    names.forEach(name -> require(seen.add(name), "%s '%s' is given twice", what, name));
  }

  private static List<String> namesOf(List<Named> features, @Nullable String time) {
    return Stream.concat(features.stream().map(Named::name), Stream.ofNullable(time).map(t -> TIME))
        .toList();
  }

  /** The names of the stored features, which include the weight and the time. */
  public List<String> featureNames() {
    return namesOf(features, time);
  }

  public boolean isEmpty() {
    return features.isEmpty() && time == null && tasks.isEmpty();
  }

  /** The number of raw columns: the features, then a label for each task. */
  public int columnCount() {
    return features.size() + tasks.size();
  }

  /** Null for the label of a task that has none. */
  public @Nullable Codec codec(int column) {
    return column < features.size()
        ? features.get(column).codec
        : tasks.get(column - features.size()).label();
  }

  public String columnName(int column) {
    return column < features.size()
        ? "feature '" + features.get(column).name + "'"
        : "the label of '" + tasks.get(column - features.size()).name() + "'";
  }

  List<Object> definition() {
    return List.of(
        featureNames(),
        features.stream().map(feature -> feature.codec.definition()).toList(),
        tasks.stream().map(TaskSpec::definition).toList(),
        tasks.stream().map(task -> task.negatives() != null).toList(),
        tasks.stream()
            .map(task -> task.split() instanceof SplitRule.ByLists ? task.split() : "")
            .toList());
  }

  Map<String, Object> description() {
    Map<String, Object> description = new LinkedHashMap<>();
    features.forEach(
        f ->
            description.put(
                "feature " + f.name,
                f.codec instanceof AutoCodec ? "auto" : f.codec.field().columns()));
    if (time != null) {
      description.put("time", time);
    }

    return description;
  }
}
