package io.graphfeed.loader.internal;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the loader can take from a dataset: node seeds and features, where nodes have one type. */
public final class Abilities {
  private Abilities() {}

  public static boolean fetchesFeatures(GraphDataset dataset) {
    return dataset.nodeTypes().size() == 1;
  }

  private static boolean samples(GraphDataset dataset, Task task) {
    return dataset.nodeTypes().size() == 1 && !task.onEdges();
  }

  /** The first task whose seeds it can use. */
  public static Optional<Task> defaultTask(GraphDataset dataset) {
    return dataset.tasks().stream().filter(task -> samples(dataset, task)).findFirst();
  }

  public static void requireSeeds(GraphDataset dataset, Task task) {
    require(
        samples(dataset, task),
        "the loader cannot sample task '%s', because %s; with no task and no split it takes %s",
        task.name(),
        task.onEdges() ? "its seeds are edges" : "the graph has several node types",
        defaultTask(dataset).map(other -> "'" + other.name() + "'").orElse("every node as a seed"));
  }

  public static void requireFeatures(GraphDataset dataset) {
    require(
        fetchesFeatures(dataset),
        "the loader cannot fetch features where nodes have several types (here %d); ask for none,"
            + " or read them with GraphDataset.nodeFeatures",
        dataset.nodeTypes().size());
  }

  /** A sentence for each part of the dataset that batches do not reflect. */
  public static List<String> ignored(GraphDataset dataset) {
    List<String> notes = new ArrayList<>();
    if (dataset.nodeTypes().size() > 1) {
      notes.add(
          "the graph has %d node types, so nodes are numbered globally, every node is a seed,"
                  .formatted(dataset.nodeTypes().size())
              + " and tasks and features are ignored");
    } else if (!dataset.tasks().isEmpty() && defaultTask(dataset).isEmpty()) {
      notes.add("tasks on edges are ignored, so every node is a seed");
    }
    List<String> parts = new ArrayList<>();
    if (dataset.edgeTypes().size() > 1) {
      parts.add("types");
    }
    dataset.weights().ifPresent(array -> parts.add("weights"));
    dataset.times().ifPresent(array -> parts.add("times"));
    if (dataset.manifest().features().size() > dataset.features().size()) {
      parts.add("features");
    }
    if (!parts.isEmpty()) {
      notes.add("all in-edges are sampled alike, ignoring their " + String.join(", ", parts));
    }
    return notes;
  }
}
