package io.graphfeed.preprocess.internal.spec;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Comparator.comparing;

import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.preprocess.internal.features.FitRows;
import io.graphfeed.preprocess.internal.read.DeclaredNodes;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.frame.RangeSource;
import io.graphfeed.preprocess.internal.spec.SplitRule.Ratio;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's tables, ordered by type, so that the order in which they were given changes no byte.
 *
 * @param taskTables in the order given, since the first task is the default one
 * @param everyNode a split of all nodes, for a job that has a split but no task
 */
public record GraphSpec(
    List<NodeTableSpec> nodes,
    List<EdgeTableSpec> edges,
    List<TaskTableSpec> taskTables,
    RowRules rules,
    @Nullable Ratio everyNode) {
  public GraphSpec {
    nodes = nodes.stream().sorted(comparing(t -> t.type().name(), TypePattern.ORDER)).toList();
    edges =
        edges.stream().sorted(comparing(t -> t.spec().type().name(), TypePattern.ORDER)).toList();
    edges = withoutRepeatedLists(edges);
    checkNodes(nodes);
    checkEdges(edges);
    checkTasks(nodes, edges);
    checkTaskTables(nodes, edges, taskTables);
  }

  /** Each of a type's tables repeats its tasks, but a list's rows are seeds only once. */
  private static List<EdgeTableSpec> withoutRepeatedLists(List<EdgeTableSpec> edges) {
    Set<Object> seen = new HashSet<>();
    List<EdgeTableSpec> tables = new ArrayList<>();
    for (EdgeTableSpec table : edges) {
      String type = table.spec().type().name();
      List<SplitList> own =
          table.lists().stream().filter(list -> seen.add(List.of(type, list.identity()))).toList();
      tables.add(new EdgeTableSpec(table.source(), table.spec(), own));
    }
    return tables;
  }

  private static void checkNodes(List<NodeTableSpec> nodes) {
    for (NodeTableSpec table : nodes) {
      List<AttributeSpec> together =
          nodes.stream()
              .filter(o -> o.type().matches(table.type().name()))
              .map(NodeTableSpec::attributes)
              .toList();
      AttributeSpec.requireDistinct(
          "feature", together.stream().flatMap(a -> a.featureNames().stream()).toList());
      List<String> tasks =
          together.stream().flatMap(a -> a.tasks().stream()).map(TaskSpec::name).toList();
      AttributeSpec.requireDistinct("task", tasks);
      checkFits(table.attributes(), !tasks.isEmpty());
    }
  }

  private static void checkEdges(List<EdgeTableSpec> edges) {
    Map<String, EdgeTableSpec> firstOfType = new HashMap<>();
    for (EdgeTableSpec table : edges) {
      EdgeSpec spec = table.spec();
      EdgeTableSpec first = firstOfType.computeIfAbsent(spec.type().name(), type -> table);
      require(
          first.spec().definition().equals(spec.definition()),
          "the tables of '%s' must agree on reverses, dedup, ids, features, weight, time, tasks and lists",
          spec.type().name());
      checkFits(spec.attributes(), !spec.attributes().tasks().isEmpty());
    }
  }

  private static void checkFits(AttributeSpec attributes, boolean hasTask) {
    for (AttributeSpec.Named feature : attributes.features()) {
      require(
          hasTask || feature.codec().fitRows() != FitRows.TRAIN,
          "feature '%s' is fitted on the training split, so its type needs a task in one of its own tables",
          feature.name());
    }
  }

  private static void checkTasks(List<NodeTableSpec> nodes, List<EdgeTableSpec> edges) {
    Map<String, List<Object>> definitions = new HashMap<>();
    BiConsumer<String, TaskSpec> check =
        (domain, task) -> {
          List<Object> own = List.of(domain, task.definition());
          require(
              definitions.computeIfAbsent(task.name(), name -> own).equals(own),
              "the tasks named '%s' are one task, so they must be of one kind, and all or none split by time",
              task.name());
        };
    nodes.forEach(t -> t.attributes().tasks().forEach(task -> check.accept("node", task)));
    edges.forEach(t -> t.spec().attributes().tasks().forEach(task -> check.accept("edge", task)));
  }

  private static void checkTaskTables(
      List<NodeTableSpec> nodes, List<EdgeTableSpec> edges, List<TaskTableSpec> tables) {
    Set<String> taken = tasksOf(nodes, edges).map(TaskSpec::name).collect(Collectors.toSet());
    Map<String, TaskTableSpec> firstOfName = new HashMap<>();
    Set<List<String>> windows = new HashSet<>();
    for (TaskTableSpec table : tables) {
      String name = table.task().name();
      require(!taken.contains(name), "task '%s' is given twice", name);
      require(
          firstOfName
              .computeIfAbsent(name, absent -> table)
              .definition()
              .equals(table.definition()),
          "the tasks named '%s' are one task, so they must be of one kind, and all or none have a"
              + " time, a window or a split by time",
          name);
      require(
          table.window() == null || windows.add(List.of(name, table.type())),
          "task '%s' has a window, so it takes one table of events; unite them with sql",
          name);
    }
  }

  /** The tables whose rows become seeds apart from the nodes and edges. */
  public List<TaskTableSpec> seedTables() {
    return Stream.concat(TaskTableSpec.ofEdges(edges), taskTables.stream()).toList();
  }

  public List<TaskSpec> tasks() {
    return Stream.concat(tasksOf(nodes, edges), taskTables.stream().map(TaskTableSpec::task))
        .toList();
  }

  private static Stream<TaskSpec> tasksOf(List<NodeTableSpec> nodes, List<EdgeTableSpec> edges) {
    return Stream.concat(
            nodes.stream().map(NodeTableSpec::attributes),
            edges.stream().map(table -> table.spec().attributes()))
        .flatMap(attributes -> attributes.tasks().stream());
  }

  /** Refuses a node type that no edge has, beside an end that no table has: one is misspelt. */
  public void checkSpelling() {
    Set<String> ends = new TreeSet<>();
    for (EdgeTableSpec table : edges) {
      TypePattern type = table.spec().type();
      if (!type.isFixed(0) || !type.isFixed(2)) {
        return;
      }
      ends.addAll(List.of(type.parts().get(0), type.parts().get(2)));
    }
    for (NodeTableSpec table : nodes) {
      table
          .keys()
          .references()
          .forEach(own -> ends.addAll(List.of(table.type().name(), own.type())));
    }
    Set<String> unused = new TreeSet<>(rules.counts().keySet());
    nodes.stream().filter(t -> t.type().isFixed()).forEach(t -> unused.add(t.type().name()));
    List<String> bare = ends.stream().filter(end -> !declares(end)).toList();
    unused.removeAll(ends);
    for (String type : unused) {
      require(bare.isEmpty(), "no edge has the node type '%s'%s", type, Typos.nearest(type, bare));
    }
  }

  /** Whether a table of edges or a reference gives any. */
  public boolean hasEdges() {
    return !edges.isEmpty() || nodes.stream().anyMatch(t -> !t.keys().references().isEmpty());
  }

  /** Whether an edge table or a reference may name nodes of this type by their ids. */
  public boolean looksUp(String nodeType) {
    return nodes.stream()
            .flatMap(table -> table.keys().references().stream())
            .anyMatch(reference -> reference.type().equals(nodeType))
        || edges.stream()
            .map(table -> table.spec().type())
            .anyMatch(type -> !type.isFixed() || type.parts().contains(nodeType));
  }

  /** Whether a table or a count says which nodes of this type there are. */
  public boolean declares(String nodeType) {
    return rules.counts().containsKey(nodeType)
        || nodes.stream().anyMatch(table -> table.type().matches(nodeType));
  }

  /** Whether the type's node tables, or else the edges' ends, give its ids a string type. */
  public boolean hasTextIds(String nodeType) {
    if (declares(nodeType)) {
      return nodes.stream()
          .filter(table -> table.type().matches(nodeType))
          .anyMatch(
              table -> !table.hasKey() || table.source().isStringColumn(Field.id(table.id())));
    }
    return edges.stream().anyMatch(table -> table.hasTextIds(nodeType));
  }

  /** What {@link #declares} the type, as messages name it. */
  public String declarationOf(String nodeType) {
    long count = rules.countOf(nodeType);
    return count != RowRules.NOT_COUNTED
        ? "the nodes 0 to " + (count - 1)
        : nodes.stream()
            .filter(table -> table.type().matches(nodeType))
            .map(table -> table.source().name())
            .collect(Collectors.joining(" or "));
  }

  /** Adds a table for each node type that only a size line in an edge file declares. */
  public GraphSpec withImpliedNodes() {
    Map<String, Long> counts = new TreeMap<>();
    for (EdgeTableSpec table : edges) {
      TypePattern type = table.spec().type();
      Optional<DeclaredNodes> size = table.source().declaredNodes();
      if (size.isPresent() && type.isFixed()) {
        boolean flipped =
            List.of("1", "column").contains(table.spec().src().toLowerCase(Locale.ROOT));
        counts.merge(type.parts().get(flipped ? 2 : 0), size.get().sources(), Math::max);
        counts.merge(type.parts().get(flipped ? 0 : 2), size.get().destinations(), Math::max);
      }
    }
    counts.keySet().removeIf(this::declares);
    List<NodeTableSpec> all = new ArrayList<>(nodes);
    counts.forEach(
        (type, count) ->
            all.add(NodeTableSpec.ofIds(type, new RangeSource("the size line", 1, count))));
    return new GraphSpec(all, edges, taskTables, rules, everyNode);
  }
}
