package io.graphfeed.loader;

import io.graphfeed.loader.TypedGraph.Edge;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A graph's edges by destination, with global numbers and the weights that a scenario uses. */
final class NaiveGraph {
  /** In temporal sampling, {@code time} is the later of its own and its source's. */
  record InEdge(int source, int destination, String type, int id, float weight, long time) {}

  private final Map<Integer, List<InEdge>> columns = new HashMap<>();

  NaiveGraph(TypedGraph graph, Scenario scenario, NaiveSeeds seeds) {
    graph.edgeTypes.forEach(
        (type, edges) -> {
          int firstSource = graph.offset(TypedGraph.sourceType(type));
          int firstDestination = graph.offset(TypedGraph.destinationType(type));
          String name = scenario.text(Word.MASK, scenario.text(Word.WEIGHT, ""));
          Optional<TestFeature> feature =
              graph.features.stream()
                  .filter(found -> found.type().equals(type) && found.answersTo(name))
                  .findFirst();
          for (int id = 0; id < edges.size(); id++) {
            Edge edge = edges.get(id);
            long sourceTime = graph.nodeTime(TypedGraph.sourceType(type), edge.source());
            long time = Math.max(edge.time(), sourceTime);
            if (graph.isHeldOut(edge) && !seeds.maySee(time)) {
              continue;
            }
            float weight = scenario.has(Word.WEIGHT) && name.isEmpty() ? edge.weight() : 1;
            if (feature.isPresent()) {
              float value = feature.get().valuesAt(id)[0];
              weight = scenario.has(Word.MASK) && value != 0 ? 1 : value;
            }
            int source = firstSource + edge.source();
            int destination = firstDestination + edge.destination();
            columns
                .computeIfAbsent(destination, node -> new ArrayList<>())
                .add(new InEdge(source, destination, type, id, weight, time));
          }
        });
    if (scenario.temporal()) {
      Comparator<InEdge> order = Comparator.comparing(InEdge::type).thenComparingLong(InEdge::time);
      columns.values().forEach(column -> column.sort(order));
    }
  }

  /** In stored order. */
  List<InEdge> into(int node) {
    return columns.getOrDefault(node, List.of());
  }
}
