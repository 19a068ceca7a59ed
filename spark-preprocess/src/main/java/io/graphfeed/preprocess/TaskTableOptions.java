package io.graphfeed.preprocess;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.preprocess.internal.keys.Database;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.notation.NotatedSource;
import io.graphfeed.preprocess.internal.read.notation.Notation;
import io.graphfeed.preprocess.internal.spec.Aggregate;
import io.graphfeed.preprocess.internal.spec.NodeTableSpec;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.spec.TaskTableSpec;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import io.graphfeed.preprocess.internal.spec.WindowSpec;
import io.graphfeed.preprocess.internal.tasks.WindowTimes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How to read a task's own table, in which an id may repeat. A column is a name, or a position from
 * 0.
 */
public final class TaskTableOptions {
  private @Nullable String id;
  private @Nullable String src;
  private @Nullable String dst;
  private @Nullable String time;
  private Notation notation = Notation.NONE;
  private MissingNodes missingNodes = MissingNodes.FAIL;
  private @Nullable String window;
  private boolean activeOnly;
  private long evalTimes = WindowSpec.NO_LIMIT;
  private @Nullable String since;
  private @Nullable String until;

  TaskTableOptions() {}

  /** The column of node ids. Default: the one that the header calls so, or else the first. */
  public TaskTableOptions id(String column) {
    this.id = column;
    return this;
  }

  /** For a task on an edge type, as {@link EdgeOptions#src}. */
  public TaskTableOptions src(String column) {
    this.src = column;
    return this;
  }

  /** For a task on an edge type, as {@link EdgeOptions#dst}. */
  public TaskTableOptions dst(String column) {
    this.dst = column;
    return this;
  }

  /** The column of times. Default: a row has the time of its node, if that type has times. */
  public TaskTableOptions time(String column) {
    this.time = column;
    return this;
  }

  /** As {@link NodeOptions#nullIn}. */
  public TaskTableOptions nullIn(String column, String marker) {
    this.notation = notation.withMarker(column, marker);
    return this;
  }

  /** As {@link NodeOptions#timeFormat}. */
  public TaskTableOptions timeFormat(String pattern) {
    this.notation = notation.withTimeFormat(pattern);
    return this;
  }

  /** As {@link NodeOptions#thousands}. */
  public TaskTableOptions thousands(char separator) {
    this.notation = notation.withThousands(separator);
    return this;
  }

  /** Whether to fail, the default, or to drop a row whose node does not exist at its time. */
  public TaskTableOptions missingNodes(MissingNodes policy) {
    require(policy != MissingNodes.ADD, "a task's missing nodes are 'fail' or 'drop'");
    this.missingNodes = policy;
    return this;
  }

  /**
   * Takes the rows as events, and makes a seed for each node at times that are one window apart.
   * The task's label is then an aggregate, such as {@code count(*) = 0}, of the node's events after
   * the seed's time and at most one window later. The task must be split by time.
   *
   * @param length such as {@code 30d}, or an integer in the unit of integer times
   */
  public TaskTableOptions window(String length) {
    WindowTimes.checkLength(length);
    this.window = length;
    return this;
  }

  /** Makes seeds only for nodes with an event in the window, not for all that exist. */
  public TaskTableOptions activeOnly() {
    this.activeOnly = true;
    return this;
  }

  /** The most times that validation has, and that test has. Default: as many as fit. */
  public TaskTableOptions evalTimes(int count) {
    require(count >= 1, "eval_times is at least 1, not %d", count);
    this.evalTimes = count;
    return this;
  }

  /**
   * The time from which the table has all events, so that no window begins earlier. Default: that
   * of its first row.
   *
   * @param time an integer or an ISO-8601 date
   */
  public TaskTableOptions since(String time) {
    SplitRule.ByTime.moment(time);
    this.since = time;
    return this;
  }

  /** The same for the time after which no window ends. Default: that of the table's last row. */
  public TaskTableOptions until(String time) {
    SplitRule.ByTime.moment(time);
    this.until = time;
    return this;
  }

  /** For events that are the rows of one of the job's node tables. */
  TaskTableSpec table(
      TaskOptions options, String type, String from, List<NodeTableSpec> nodes, SplitRule split) {
    String task = options.name();
    require(window != null, "task '%s' is made from '%s', so it needs a window", task, from);
    require(
        time == null && notation.equals(Notation.NONE),
        "task '%s' reads '%s' as its node table says, so it takes no time, null_in, time_format or thousands",
        task,
        from);
    List<String> types = nodes.stream().map(table -> table.type().name()).toList();
    require(
        types.contains(from),
        "the job has no node table of '%s'%s",
        from,
        Typos.nearest(from, types));
    Map<String, NodeTableSpec> byColumn = new TreeMap<>();
    for (NodeTableSpec table : nodes) {
      table.keys().references().stream()
          .filter(own -> table.type().name().equals(from) && own.type().equals(type))
          .forEach(own -> byColumn.put(own.spelling(), table));
    }
    require(
        !byColumn.isEmpty(),
        "'%s' has no reference to '%s', which task '%s' is on",
        from,
        type,
        task);
    require(
        id == null ? byColumn.size() == 1 : byColumn.containsKey(id),
        "'%s' refers to '%s' by %s; give task '%s' one of those as its id",
        from,
        type,
        byColumn.keySet(),
        task);
    String column = requireNonNullElse(id, byColumn.keySet().iterator().next());
    NodeTableSpec events = requireNonNull(byColumn.get(column));
    require(
        events.attributes().time() != null,
        "task '%s' has a window, so %s needs a time",
        task,
        events.source().name());
    TaskSpec spec = options.spec(false, split, notation);
    // What a dangling reference means is for the node table to say.
    return new TaskTableSpec(
        type,
        events.source(),
        List.of(column),
        Database.TIME,
        spec,
        windowOf(spec, false),
        MissingNodes.DROP,
        from,
        false);
  }

  TaskTableSpec table(TaskOptions options, String type, TableSource source, SplitRule split) {
    boolean onEdges = type.contains(":");
    TaskSpec task = options.spec(onEdges, split, notation);
    require(
        onEdges ? id == null : src == null && dst == null,
        "task '%s' is on '%s', so its table has %s",
        task.name(),
        type,
        onEdges ? "src and dst, not id" : "an id, not src and dst");
    require(
        !(task.split() instanceof SplitRule.ByLists),
        "task '%s' has its own rows, so in place of lists give it a table for each split",
        task.name());
    require(
        window == null || time != null,
        "task '%s' has a window, so its table needs a time column",
        task.name());
    return new TaskTableSpec(
        (onEdges ? TypePattern.ofEdges(type, List.of()) : TypePattern.ofNodes(type, List.of()))
            .name(),
        NotatedSource.of(source, notation),
        onEdges
            ? List.of(
                requireNonNullElse(src, Field.SOURCE), requireNonNullElse(dst, Field.DESTINATION))
            : List.of(requireNonNullElse(id, Field.NODE)),
        time,
        task,
        windowOf(task, onEdges),
        missingNodes,
        null,
        false);
  }

  private @Nullable WindowSpec windowOf(TaskSpec task, boolean onEdges) {
    if (window == null) {
      require(
          !activeOnly && evalTimes == WindowSpec.NO_LIMIT && since == null && until == null,
          "task '%s' has no window, so it takes no entities, eval_times, since or until",
          task.name());
      return null;
    }
    List<String> labels = task.label() == null ? List.of() : task.label().field().columns();
    require(
        !onEdges && labels.size() == 1 && !task.target().equals("multi_label"),
        "task '%s' has a window, which gives nodes one label, for classification or regression",
        task.name());

    require(
        task.isSplitByTime(),
        "task '%s' has a window, so it needs a split by time, such as {time: [2024-01-01, 2024-03-01]}",
        task.name());
    return new WindowSpec(
        window, Aggregate.parse(labels.get(0)), activeOnly, evalTimes, since, until);
  }
}
