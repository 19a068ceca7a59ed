package io.graphfeed.preprocess.internal.job;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.preprocess.internal.base.BaseDataset;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.spec.GraphSpec;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Warns where a job splits or numbers differently from the dataset that it reuses, which could
 * spoil a model. What only a default would do is refused.
 */
final class ReuseWarnings {
  private ReuseWarnings() {}

  @SuppressWarnings("ReferenceEquality")
  static List<String> about(EdgeSchema schema, GraphSpec graph, BaseDataset base) {
    List<String> cautions = new ArrayList<>();
    if (base.isExtended()) {
      return cautions;
    }
    List<Manifest.EdgeType> before = base.edgeTypes();
    if (IntStream.range(0, before.size())
        .anyMatch(t -> schema.indexOf(before.get(t).name()) != t)) {
      cautions.add("edge types are numbered by name, and not as in " + base.name());
    }
    for (TaskSpec task : graph.tasks()) {
      String stored = base.job().splitOf(task.name());
      if (base.task(task.name()).isPresent()
          && task.split() instanceof SplitRule.Ratio
          && !stored.equals(task.split().describe(graph.rules().seed()))) {
        // The default is one object, so this tells it from the same shares when they are stated.
        require(
            task.split() != SplitRule.DEFAULT,
            "task '%s' was split by %s in %s, so the default split would train on its test rows; state the split",
            task.name(),
            stored,
            base.name());
        cautions.add(
            "task '%s' was split by %s, so its rows will change splits"
                .formatted(task.name(), stored));
      }
    }
    return cautions;
  }
}
