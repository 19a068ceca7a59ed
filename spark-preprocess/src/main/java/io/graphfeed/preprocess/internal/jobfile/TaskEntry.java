package io.graphfeed.preprocess.internal.jobfile;

import io.graphfeed.dataset.internal.yaml.YamlNode;
import io.graphfeed.preprocess.TaskOptions;
import java.util.List;

/** Reads one entry of a table's {@code tasks} in a job file. */
final class TaskEntry {
  static final List<String> KEYS =
      List.of(
          "name",
          "kind",
          "label",
          "labels",
          "separator",
          "negatives",
          "keep_held_out_edges",
          "keep_opposite_edges",
          "split");

  private enum Kind {
    SEEDS,
    LINK_PREDICTION,
    CLASSIFICATION,
    MULTI_LABEL,
    REGRESSION
  }

  private TaskEntry() {}

  static TaskOptions read(YamlNode entry, TableEntry table) {
    return split(options(entry.allowing(KEYS), table), entry, table);
  }

  /** All but the split. */
  static TaskOptions options(YamlNode entry, TableEntry table) {
    TaskOptions task = entry.blaming(() -> ofKind(entry, table));
    entry.ifPresent("separator", value -> task.separator(value.text()));
    entry.ifPresent("negatives", value -> task.negatives(table.column(value)));
    entry.ifTrue("keep_held_out_edges", task::keepHeldOutEdges);
    entry.ifTrue("keep_opposite_edges", task::keepOppositeEdges);
    return task;
  }

  static TaskOptions split(TaskOptions task, YamlNode entry, TableEntry table) {
    YamlNode split = entry.get("split");
    return split.isPresent() ? withSplit(task, split, table) : withJobSplit(task, table);
  }

  /** The short form, which is {@link io.graphfeed.preprocess.NodeOptions#label}. */
  static TaskOptions ofLabel(YamlNode column, TableEntry table) {
    return withJobSplit(
        TaskOptions.classification("node_classification", table.column(column)), table);
  }

  private static TaskOptions withJobSplit(TaskOptions task, TableEntry table) {
    YamlNode split = table.context().split();
    return split.isMapping() ? withSplit(task, split, table) : task;
  }

  private static TaskOptions withSplit(TaskOptions task, YamlNode split, TableEntry table) {
    return split.blaming(() -> task.split(SplitEntry.read(split, table)));
  }

  private static TaskOptions ofKind(YamlNode entry, TableEntry table) {
    String name = entry.get("name").text();
    Kind kind = entry.get("kind").oneOf(Kind.values());
    if (kind == Kind.SEEDS || kind == Kind.LINK_PREDICTION) {
      entry.refusing(List.of("label", "labels"), "a task of this kind has no labels");
      return kind == Kind.SEEDS ? TaskOptions.seeds(name) : TaskOptions.linkPrediction(name);
    }
    YamlNode labels = entry.get(entry.onlyKey(List.of("label", "labels")));
    String[] columns = table.columns(labels);
    if (kind == Kind.CLASSIFICATION) {
      if (columns.length != 1) {
        throw labels.error("classification has one label column; for several, use multi_label");
      }
      return TaskOptions.classification(name, columns[0]);
    }
    return kind == Kind.MULTI_LABEL
        ? TaskOptions.multiLabel(name, columns)
        : TaskOptions.regression(name, columns);
  }
}
