package io.graphfeed.notebooks;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.notebooks.Diagram.Box;
import io.graphfeed.notebooks.Diagram.Link;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Draws each edge type in a row of its own, between the node types that it joins. */
final class SchemaDiagram {
  static final int MAX_TYPES = 24;

  private static final int BOX_WIDTH = 180;
  private static final int MAX_NAME_CHARS = 16;

  private final GraphDataset data;
  private final GraphSchema schema;
  private final List<String> nodeTypes;
  private final Diagram diagram = new Diagram("Node and edge types", BOX_WIDTH);

  private SchemaDiagram(GraphDataset data) {
    this.data = data;
    schema = data.schema();
    nodeTypes = List.copyOf(data.nodeTypes().keySet());
  }

  static Diagram of(GraphDataset data) {
    return new SchemaDiagram(data).draw();
  }

  private Diagram draw() {
    List<String> edgeTypes =
        data.edgeTypes().entrySet().stream()
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .limit(MAX_TYPES)
            .map(Map.Entry::getKey)
            .sorted()
            .toList();
    List<GraphSchema.Ends> ends = edgeTypes.stream().map(schema::ends).toList();
    Map<String, Box> sources = addNodeTypes("Source", ends, GraphSchema.Ends::sources);
    diagram.addColumn("Relation");
    List<Box> relations = edgeTypes.stream().map(this::addRelation).toList();
    Map<String, Box> destinations =
        addNodeTypes("Destination", ends, GraphSchema.Ends::destinations);
    for (int i = 0; i < ends.size(); i++) {
      Box source = requireNonNull(sources.get(ends.get(i).sources().type()));
      Box destination = requireNonNull(destinations.get(ends.get(i).destinations().type()));
      diagram.links.add(new Link(source, relations.get(i), false));
      diagram.links.add(new Link(relations.get(i), destination, false));
    }
    if (edgeTypes.size() < data.edgeTypes().size()) {
      diagram.notes.add(
          "The largest " + Text.part(MAX_TYPES, data.edgeTypes().size(), "edge type") + ".");
    }
    Set<String> others = new LinkedHashSet<>(nodeTypes);
    others.removeIf(type -> sources.containsKey(type) || destinations.containsKey(type));
    if (!others.isEmpty()) {
      diagram.notes.add(
          Text.count(others.size(), "node type")
              + " with none of these edges: "
              + Text.brief(String.join(", ", others), Table.MAX_CELL_CHARS));
    }
    return diagram;
  }

  private Map<String, Box> addNodeTypes(
      String heading,
      List<GraphSchema.Ends> ends,
      Function<GraphSchema.Ends, GraphSchema.Nodes> end) {
    diagram.addColumn(heading);
    Map<String, Box> boxes = new HashMap<>();
    for (GraphSchema.Nodes nodes : ends.stream().map(end).distinct().toList()) {
      String label = label(nodes.type(), nodes.count());
      boxes.put(
          nodes.type(),
          diagram.addBox(label, Picture.color(nodeTypes.indexOf(nodes.type())), false));
    }
    return boxes;
  }

  private Box addRelation(String edgeType) {
    String[] parts = edgeType.split(":", -1);
    String relation = parts.length == 3 ? parts[1] : edgeType;
    return diagram.addBox(label(relation, schema.edgeCount(edgeType)), Picture.FAINT_INK, false);
  }

  private static String label(String name, long count) {
    return Text.brief(name, MAX_NAME_CHARS) + " · " + Text.number((double) count);
  }
}
