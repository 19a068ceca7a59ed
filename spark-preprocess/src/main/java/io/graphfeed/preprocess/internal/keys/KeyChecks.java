package io.graphfeed.preprocess.internal.keys;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.preprocess.internal.spec.EdgeTableSpec;
import io.graphfeed.preprocess.internal.spec.GraphSpec;
import io.graphfeed.preprocess.internal.spec.NodeTableSpec;
import io.graphfeed.preprocess.internal.spec.Reference;
import io.graphfeed.preprocess.internal.spec.RowRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses references and times that cannot work, before any table is read. */
final class KeyChecks {
  private KeyChecks() {}

  static void check(GraphSpec graph) {
    Set<String> edgeTypes = new HashSet<>();
    graph.edges().forEach(table -> edgeTypes.add(table.spec().type().name()));
    for (NodeTableSpec table : graph.nodes()) {
      String type = table.type().name();
      boolean counted = graph.rules().countOf(type) != RowRules.NOT_COUNTED;
      require(
          table.hasKey() || (tablesOf(graph, type).count() == 1 && !counted),
          "%s has no key, so nothing else can declare the nodes of '%s'; name its id",
          table.source().name(),
          type);
      require(
          table.attributes().time() == null
              || (graph.rules().cut() == null && table.keys().timeFrom() == null)
              || graph.rules().counts().keySet().stream().noneMatch(table.type()::matches),
          "a count keeps every node of '%s', so its rows cannot be cut or take another row's time; remove the count",
          type);
      for (Reference reference : table.keys().references()) {
        require(
            edgeTypes.add(reference.edgeType(type)),
            "the edge type '%s' would come from a reference and from something else; rename a column or a relation",
            reference.edgeType(type));
        tablesOf(graph, reference.type()).forEach(parent -> checkKey(table, reference, parent));
        require(
            reference.columns().size() == 1
                || graph.rules().countOf(reference.type()) == RowRules.NOT_COUNTED,
            "the nodes of '%s' are counted, so one column names them, and not %s",
            reference.type(),
            reference.columns());
      }
      checkTimeSource(graph, table, new ArrayList<>(List.of(type)));
    }
    graph.edges().forEach(table -> checkEnds(graph, table));
  }

  private static Stream<NodeTableSpec> tablesOf(GraphSpec graph, String type) {
    return graph.nodes().stream().filter(table -> table.type().matches(type));
  }

  /** The one table that has a type's times. */
  static Optional<NodeTableSpec> timedTable(GraphSpec graph, String type) {
    return tablesOf(graph, type).filter(table -> table.attributes().time() != null).findFirst();
  }

  private static void checkKey(NodeTableSpec child, Reference reference, NodeTableSpec parent) {
    require(
        parent.hasKey(),
        "'%s' of %s references '%s', but %s has no key; name its id",
        reference.spelling(),
        child.source().name(),
        reference.type(),
        parent.source().name());
    require(
        parent.idColumns().size() == reference.columns().size(),
        "%s references '%s' by the columns %s, but the key of %s is %s",
        child.source().name(),
        reference.type(),
        reference.columns(),
        parent.source().name(),
        parent.idColumns());
  }

  private static void checkEnds(GraphSpec graph, EdgeTableSpec edges) {
    for (int end : new int[] {0, 2}) {
      String type = edges.spec().type().parts().get(end);
      require(
          tablesOf(graph, type).allMatch(NodeTableSpec::hasKey),
          "the edges of %s end at '%s', whose table has no key; name its id",
          edges.source().name(),
          type);
    }
  }

  private static void checkTimeSource(GraphSpec graph, NodeTableSpec table, List<String> chain) {
    Reference from = table.keys().timeFrom();
    if (from == null) {
      return;
    }
    boolean circular = chain.contains(from.type());
    chain.add(from.type());
    require(
        !circular,
        "the times go in a circle: %s; give one of these tables a time column",
        String.join(" takes them from ", chain));
    Optional<NodeTableSpec> parent = timedTable(graph, from.type());
    require(
        parent.isPresent(),
        "%s takes its time from '%s', but the rows of '%s' have none",
        table.source().name(),
        from.spelling(),
        from.type());
    checkTimeSource(graph, parent.orElseThrow(), chain);
  }
}
