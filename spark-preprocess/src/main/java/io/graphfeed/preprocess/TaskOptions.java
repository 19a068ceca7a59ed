package io.graphfeed.preprocess;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.preprocess.internal.features.LabelCodec;
import io.graphfeed.preprocess.internal.features.codec.Codecs;
import io.graphfeed.preprocess.internal.read.notation.NotatedSource;
import io.graphfeed.preprocess.internal.read.notation.Notation;
import io.graphfeed.preprocess.internal.spec.SplitList;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * What a model learns from a node or edge table. Tasks of one name on several tables are one task.
 * A row whose label is missing is in no split.
 */
public final class TaskOptions {
  private static final String MULTI_LABEL = "multi_label";

  private final String name;
  private final String target;
  private final List<String> columns;
  private @Nullable String separator;
  private @Nullable Splits split;
  private @Nullable String negatives;
  private boolean linksOnly;
  private boolean holdsOut = true;
  private boolean holdsOutOpposites = true;

  private TaskOptions(String name, String target, String... columns) {
    require(!name.isEmpty(), "a task needs a name");
    require(target.isEmpty() || columns.length > 0, "task '%s' needs a label column", name);
    this.name = name;
    this.target = target;
    this.columns = List.of(columns);
  }

  /** Splits the rows, which have no label. */
  public static TaskOptions seeds(String name) {
    return new TaskOptions(name, "");
  }

  /** Splits an edge table's rows, as pairs of nodes. */
  public static TaskOptions linkPrediction(String name) {
    TaskOptions task = seeds(name);
    task.linksOnly = true;
    return task;
  }

  /** One class per row. */
  public static TaskOptions classification(String name, String column) {
    return new TaskOptions(name, "classification", column);
  }

  /**
   * Any number of classes per row: a list, text with a {@link #separator}, or columns of 0 or 1.
   */
  public static TaskOptions multiLabel(String name, String... columns) {
    return new TaskOptions(name, MULTI_LABEL, columns);
  }

  /** One or more numbers per row. */
  public static TaskOptions regression(String name, String... columns) {
    return new TaskOptions(name, "regression", columns);
  }

  /** The text between the classes of a multi-label cell, or between a pair's negatives. */
  public TaskOptions separator(String text) {
    require(
        target.equals(MULTI_LABEL) || linksOnly,
        "only a multi-label task has a separator, or one with negatives; not '%s'",
        name);
    require(!text.isEmpty(), "a separator cannot be empty");
    this.separator = text;
    return this;
  }

  /**
   * For link prediction, the column that lists false destinations for each pair: an array of ids,
   * or text. All rows of a split list equally many, which may be none.
   */
  public TaskOptions negatives(String column) {
    require(linksOnly, "only link prediction has negatives, not task '%s'", name);
    this.negatives = column;
    return this;
  }

  /** Default: the job's {@link Preprocess#split}. */
  public TaskOptions split(Splits split) {
    this.split = split;
    return this;
  }

  /**
   * Leaves validation and test edges, and their reverses, in the graph, where a label is what is
   * predicted. A link task refuses it, unless a split by time makes those edges history anyway.
   */
  public TaskOptions keepHeldOutEdges() {
    this.holdsOut = false;
    return this;
  }

  /**
   * Leaves a row from b to a in the graph when the edge from a to b is held out, as benchmarks on
   * directed graphs do. Reverses that the job adds still stay out.
   */
  public TaskOptions keepOppositeEdges() {
    this.holdsOutOpposites = false;
    return this;
  }

  String name() {
    return name;
  }

  TaskSpec spec(boolean onEdges, SplitRule byDefault, Notation notation) {
    require(onEdges || !linksOnly, "link prediction '%s' belongs on an edge table", name);
    require(
        onEdges || (holdsOut && holdsOutOpposites),
        "task '%s' is on nodes, so it has no edges to keep",
        name);
    boolean literal = columns.stream().anyMatch(notation::isLiteral);
    LabelCodec label =
        switch (target) {
          case "classification" -> Codecs.classes(columns.get(0), literal);
          case MULTI_LABEL -> Codecs.multiLabel(columns, separator, literal);
          case "regression" -> Codecs.regression(columns);
          default -> null;
        };
    SplitRule rule = split == null ? byDefault : split.rule();
    require(
        holdsOut || label != null || rule instanceof SplitRule.ByTime,
        "task '%s' predicts links, so keep_held_out_edges would show a model its answers. Leave it"
            + " out; a split by time keeps those edges as history for later seeds",
        name);
    boolean out = holdsOut || label == null;
    TaskSpec.Negatives given =
        negatives == null ? null : new TaskSpec.Negatives(negatives, separator);
    return new TaskSpec(name, target, label, rule, out, out && holdsOutOpposites, given);
  }

  /** The lists of an edge table, which have its columns. */
  static List<SplitList> lists(SparkSession spark, List<TaskOptions> tasks, Notation notation) {
    return lists(spark, tasks).stream()
        .map(
            l ->
                new SplitList(
                    l.task(), l.split(), NotatedSource.ofList(l.source(), notation), l.id()))
        .toList();
  }

  static List<SplitList> lists(SparkSession spark, List<TaskOptions> tasks) {
    List<SplitList> lists = new ArrayList<>();
    for (int task = 0; task < tasks.size(); task++) {
      Splits split = tasks.get(task).split;
      lists.addAll(split == null ? List.of() : split.lists(spark, task));
    }
    return lists;
  }
}
