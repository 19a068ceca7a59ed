package io.graphfeed.djl.internal.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.SeedSet;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.Task;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the model predicts: the kind of task and the number of outputs. Regression learns labels
 * that are standardized by these means and deviations, so that one learning rate suits any unit.
 * For the other kinds both arrays are empty.
 */
public record OutputSpec(
    @JsonProperty("metric") TaskKind kind, int width, double[] means, double[] deviations)
    implements Serializable {

  private static final Map<String, TaskKind> KINDS =
      Map.of(
          "node_classification", TaskKind.CLASSIFICATION,
          "node_multi_label", TaskKind.MULTI_LABEL,
          "node_regression", TaskKind.REGRESSION);

  /** Throws, with the remedy, unless GraphSAGE can learn the task. */
  public static TaskKind kindOf(Task task) {
    TaskKind kind = KINDS.get(task.kind());
    if (task.onEdges()) {
      throw new GraphFeedException(
          "task '%s' is %s, and this model learns labels of nodes; choose such a task, or train a"
                  .formatted(task.name(), task.kind())
              + " model of your own on the loader's batches");
    }
    if (kind == null) {
      throw new GraphFeedException(
          "task '%s' has no labels for classification, multi_label or regression; preprocess with"
                  .formatted(task.name())
              + " --label COLUMN, or give the task one of those kinds in a job file");
    }
    if (!hasLabels(task, Split.TRAIN)) {
      throw new GraphFeedException(
          "task '%s' has no labelled training seeds; preprocess with a split such as 0.8,0.1,0.1"
              .formatted(task.name()));
    }
    return kind;
  }

  public static boolean hasLabels(Task task, Split split) {
    return task.sets(split).values().stream().allMatch(set -> set.labels().isPresent())
        && task.sets(split).values().stream().anyMatch(set -> set.seeds().rows() > 0);
  }

  public static OutputSpec of(Task task) {
    TaskKind kind = kindOf(task);
    List<StoredArray> labels =
        task.sets(Split.TRAIN).values().stream()
            .map(SeedSet::labels)
            .flatMap(Optional::stream)
            .toList();
    int columns = (int) (labels.get(0).rowBytes() / labels.get(0).dtype().bytes());
    return switch (kind) {
      case CLASSIFICATION ->
          new OutputSpec(kind, task.classCount().orElseThrow(), new double[0], new double[0]);
      case MULTI_LABEL -> new OutputSpec(kind, columns, new double[0], new double[0]);
      case REGRESSION -> standardizing(labels, columns);
    };
  }

  // Welford's method.
  private static OutputSpec standardizing(List<StoredArray> labels, int width) {
    double[] means = new double[width];
    double[] deviations = new double[width];
    long rows = 0;
    for (StoredArray stored : labels) {
      try (MappedArray array = stored.map()) {
        for (long row = 0; row < stored.rows(); row++) {
          rows++;
          for (int column = 0; column < width; column++) {
            double value = array.getDouble(row * width + column);
            double offset = value - means[column];
            means[column] += offset / rows;
            deviations[column] += offset * (value - means[column]);
          }
        }
      }
    }
    for (int column = 0; column < width; column++) {
      deviations[column] = deviations[column] == 0 ? 1 : Math.sqrt(deviations[column] / rows);
    }
    return new OutputSpec(TaskKind.REGRESSION, width, means, deviations);
  }

  /** The network's outputs, with those of a regression turned back into the labels' unit. */
  float[] predictions(float[] outputs) {
    float[] values = outputs.clone();
    for (int i = 0; kind == TaskKind.REGRESSION && i < values.length; i++) {
      values[i] = (float) (values[i] * deviations[i % width] + means[i % width]);
    }
    return values;
  }

  /** The labels as the loss takes them: one-hot for classes, and standardized for regression. */
  float[] targets(float[] labels) {
    if (kind == TaskKind.CLASSIFICATION) {
      return oneHot(labels);
    }
    float[] values = labels.clone();
    for (int i = 0; kind == TaskKind.REGRESSION && i < values.length; i++) {
      values[i] = (float) ((values[i] - means[i % width]) / deviations[i % width]);
    }
    return values;
  }

  private float[] oneHot(float[] classes) {
    float[] rows = new float[Math.multiplyExact(classes.length, width)];
    for (int seed = 0; seed < classes.length; seed++) {
      if (classes[seed] < 0 || classes[seed] >= width) {
        throw new GraphFeedException(
            "a seed has the label %d, and the task's classes are 0 to %d; leave unlabelled nodes out"
                    .formatted((long) classes[seed], width - 1)
                + " of its splits");
      }
      rows[seed * width + (int) classes[seed]] = 1;
    }
    return rows;
  }
}
