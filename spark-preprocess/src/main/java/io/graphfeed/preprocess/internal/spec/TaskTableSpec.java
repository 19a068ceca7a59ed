package io.graphfeed.preprocess.internal.spec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.preprocess.MissingNodes;
import io.graphfeed.preprocess.internal.read.TableSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are a task's seeds or, with a window, the events that label them.
 *
 * @param type a node type, or an edge type if the seeds are pairs
 * @param ends the column of ids; or that of sources, then that of destinations
 * @param from the node type whose table this is, if the job's node table holds the events
 * @param isEdgeTable whether the rows are also the graph's edges, whose scan holds them out
 */
public record TaskTableSpec(
    String type,
    TableSource source,
    List<String> ends,
    @Nullable String time,
    TaskSpec task,
    @Nullable WindowSpec window,
    MissingNodes missingNodes,
    @Nullable String from,
    boolean isEdgeTable) {
  /** The edge tables' tasks with given negatives, whose ids the scan of edges does not number. */
  public static Stream<TaskTableSpec> ofEdges(List<EdgeTableSpec> tables) {
    return tables.stream()
        .flatMap(
            table ->
                table.spec().attributes().tasks().stream()
                    .filter(task -> task.negatives() != null)
                    .map(task -> ofEdges(table, task)));
  }

  private static TaskTableSpec ofEdges(EdgeTableSpec table, TaskSpec task) {
    EdgeSpec edges = table.spec();
    require(
        edges.type().isFixed() && !edges.dedup() && table.lists().isEmpty(),
        "task '%s' has negatives, so its edge table cannot have type_from, dedup or lists; make it"
            + " a task with tables of its own",
        task.name());
    return new TaskTableSpec(
        edges.type().name(),
        table.source(),
        List.of(edges.src(), edges.dst()),
        edges.attributes().time(),
        task,
        null,
        edges.missingNodes(),
        null,
        true);
  }

  public boolean onEdges() {
    return ends.size() == 2;
  }

  /** The node type of each of {@link #ends}. */
  public List<String> endTypes() {
    return onEdges()
        ? List.of(TypePattern.sourceOf(type), TypePattern.destinationOf(type))
        : List.of(type);
  }

  public TaskTableSpec withSource(TableSource other) {
    return new TaskTableSpec(
        type, other, ends, time, task, window, missingNodes, from, isEdgeTable);
  }

  /** The one of a job's node tables that holds the events. */
  public NodeTableSpec eventsAmong(List<NodeTableSpec> nodes) {
    return nodes.stream()
        .filter(table -> table.type().name().equals(from))
        .filter(
            table ->
                table.keys().references().stream().anyMatch(r -> r.spelling().equals(ends.get(0))))
        .findFirst()
        .orElseThrow();
  }

  /** Equal for tables that can make one task. */
  List<Object> definition() {
    return List.of(task.definition(), onEdges(), time == null, window == null);
  }

  Map<String, Object> description() {
    Map<String, Object> description = new LinkedHashMap<>();
    description.put("name", task.name());
    description.put("type", type);
    description.put(from == null ? "table" : "from", from == null ? source.name() : from);
    description.put(onEdges() ? "src" : "id", ends.get(0));
    if (onEdges()) {
      description.put("dst", ends.get(1));
    }
    if (time != null && from == null) {
      description.put("time", time);
    }
    if (task.label() != null) {
      description.put("label", task.label().field().columns());
    }
    if (window != null) {
      description.putAll(window.description());
    }
    return description;
  }
}
