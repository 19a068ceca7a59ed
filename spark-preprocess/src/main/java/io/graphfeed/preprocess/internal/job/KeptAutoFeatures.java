package io.graphfeed.preprocess.internal.job;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.preprocess.internal.base.BaseDataset;
import io.graphfeed.preprocess.internal.features.auto.AutoCodec;
import io.graphfeed.preprocess.internal.spec.GraphSpec;
import io.graphfeed.preprocess.internal.spec.NodeTableSpec;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.spec.TaskTableSpec;
import java.util.List;
import java.util.stream.Stream;

/** Refuses to add a task whose label is in an automatic feature that stays in the dataset. */
final class KeptAutoFeatures {
  private KeptAutoFeatures() {}

  static void check(GraphSpec graph, BaseDataset base) {
    if (!base.isExtended()) {
      return;
    }
    for (Manifest.Feature feature : base.manifest().features()) {
      List<NodeTableSpec> tables =
          graph.nodes().stream().filter(table -> table.type().matches(feature.type())).toList();
      boolean replaced =
          base.replaces()
              && tables.stream()
                  .anyMatch(t -> t.attributes().featureNames().contains(feature.name()));
      if (feature.transform() == null || replaced) {
        continue;
      }
      List<String> encoded = AutoCodec.columnsIn(feature.transform());
      Stream.concat(
              tables.stream().flatMap(table -> table.attributes().tasks().stream()),
              graph.taskTables().stream()
                  .filter(table -> table.window() == null && table.type().equals(feature.type()))
                  .map(TaskTableSpec::task))
          .forEach(task -> check(task, feature, encoded));
    }
  }

  private static void check(TaskSpec task, Manifest.Feature feature, List<String> encoded) {
    for (String label : task.label() == null ? List.<String>of() : task.label().field().names()) {
      require(
          encoded.stream().noneMatch(label::equalsIgnoreCase),
          "column '%s' is the label of task '%s', but the stored feature '%s' of '%s' encodes it;"
              + " give that table with 'features: auto' too, and add --overwrite",
          label,
          task.name(),
          feature.name(),
          feature.type());
    }
  }
}
