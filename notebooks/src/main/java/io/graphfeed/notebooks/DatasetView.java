package io.graphfeed.notebooks;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Shows a dataset's types, tasks and schema, and its degrees if they are quick to count. */
final class DatasetView {
  private static final long MAX_NODES_AND_EDGES_READ = 20_000_000;

  private DatasetView() {}

  static View of(GraphDataset data) {
    return of(data, MAX_NODES_AND_EDGES_READ);
  }

  static View of(GraphDataset data, long maxRead) {
    List<View> views = new ArrayList<>(List.of(types(data)));
    if (!data.tasks().isEmpty()) {
      views.add(tasks(data));
    }
    views.add(Plots.schema(data));
    views.add(
        data.nodeCount() + data.edgeCount() <= maxRead && !data.isRemote()
            ? Plots.degrees(data)
            : View.note("Plots.degrees(data) charts the degrees, and reads every edge to do so."));
    return View.stack(views);
  }

  private static Table types(GraphDataset data) {
    Table table =
        Table.of("Type", "Of", "Count", "Features")
            .title(
                "%s: %s, %s"
                    .formatted(
                        data.name(),
                        Text.count(data.nodeCount(), "node"),
                        Text.count(data.edgeCount(), "edge")));
    data.nodeTypes()
        .forEach((type, count) -> table.row(type, "nodes", count, list(data.nodeFeatures(type))));
    data.edgeTypes()
        .forEach((type, count) -> table.row(type, "edges", count, list(data.edgeFeatures(type))));
    data.weights().ifPresent(array -> table.note("Edges have weights."));
    data.times().ifPresent(array -> table.note("Edges have times."));
    if (data.rejectedRowCount() > 0) {
      table.note("Preprocessing rejected " + Text.count(data.rejectedRowCount(), "row") + ".");
    }
    data.omissions().forEach(omission -> table.note("Note: " + omission + "."));
    return table;
  }

  private static String list(Map<String, StoredArray> features) {
    return features.entrySet().stream()
        .map(feature -> feature.getKey() + ": " + feature.getValue())
        .collect(Collectors.joining(", "));
  }

  private static Table tasks(GraphDataset data) {
    Table table = Table.of("Task", "Kind", "Seeds", "Classes", "Train", "Validation", "Test");
    for (Task task : data.tasks()) {
      table.row(
          task.name(),
          task.kind().replace('_', ' '),
          String.join(", ", task.types()),
          task.classCount().isPresent() ? Text.number(task.classCount().getAsInt()) : "",
          seeds(task, Split.TRAIN),
          seeds(task, Split.VALIDATION),
          seeds(task, Split.TEST));
    }
    return table;
  }

  private static long seeds(Task task, Split split) {
    return task.sets(split).values().stream().mapToLong(set -> set.seeds().rows()).sum();
  }
}
