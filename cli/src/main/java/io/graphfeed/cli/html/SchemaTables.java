package io.graphfeed.cli.html;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.format.GraphSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A dataset seen as tables: each node type's key and time, and the links that start from it. */
final class SchemaTables {
  private static final String FORWARD = "f2p_";
  private static final String REVERSE = "rev_" + FORWARD;

  /** A foreign key, named by its column, or another edge type, named by its relation. */
  record Link(String from, String name, String to, boolean isKey, long edges) {}

  private final GraphDataset data;
  final List<Link> links = new ArrayList<>();

  SchemaTables(GraphDataset data) {
    this.data = data;
    data.edgeTypes().forEach(this::add);
  }

  private void add(String edgeType, long edges) {
    if (repeatsKey(edgeType)) {
      return;
    }
    GraphSchema.Ends ends = data.schema().ends(edgeType);
    String from = ends.sources().type();
    String relation = relationOf(edgeType);
    boolean isKey = relation.startsWith(FORWARD);
    String name = isKey ? column(from, relation.substring(FORWARD.length())) : relation;
    links.add(new Link(from, name, ends.destinations().type(), isKey, edges));
  }

  private static String relationOf(String edgeType) {
    String[] parts = edgeType.split(":", -1);
    return parts.length == 3 ? parts[1] : edgeType;
  }

  /** Whether the edge type is a foreign key that the dataset has, turned round. */
  boolean repeatsKey(String edgeType) {
    String[] parts = edgeType.split(":", -1);
    return parts.length == 3
        && parts[1].startsWith(REVERSE)
        && data.edgeTypes()
            .containsKey(
                parts[2] + ":" + FORWARD + parts[1].substring(REVERSE.length()) + ":" + parts[0]);
  }

  /** A relation's name has an underscore between the columns of a key. */
  private String column(String type, String inRelation) {
    return recorded(type, "references")
        .flatMap(all -> all instanceof Map<?, ?> map ? map.keySet().stream() : Stream.empty())
        .map(Object::toString)
        .filter(column -> column.replace(',', '_').equals(inRelation))
        .findFirst()
        .orElse(inRelation);
  }

  /** Empty if the job named none. */
  String keyOf(String type) {
    return text(type, "id").replace("(id)", "");
  }

  /** Where the type's times came from, or empty if it has none. */
  String timeOf(String type) {
    if (data.nodeTimes(type).isEmpty()) {
      return "";
    }
    String from = text(type, "time_from");
    String own = text(type, "time");
    return !from.isEmpty() ? "by " + from : own.isEmpty() ? GraphSchema.TIME : own;
  }

  private String text(String type, String key) {
    return recorded(type, key).map(Object::toString).findFirst().orElse("");
  }

  private Stream<?> recorded(String type, String key) {
    Stream<?> entries =
        data.manifest().job().get("nodes") instanceof List<?> nodes
            ? nodes.stream()
            : Stream.empty();
    return entries
        .map(
            entry ->
                entry instanceof Map<?, ?> own && type.equals(own.get("type"))
                    ? own.get(key)
                    : null)
        .filter(Objects::nonNull);
  }

  /** The foreign keys, with the share of rows in which each names a row. */
  Html keyTable() {
    List<Html> rows =
        links.stream()
            .filter(Link::isKey)
            .map(
                key ->
                    Html.row(
                        key.from,
                        key.name,
                        key.to,
                        Html.share(key.edges, data.nodeTypes().getOrDefault(key.from, 0L))))
            .toList();
    return rows.isEmpty()
        ? Html.EMPTY
        : Html.table(List.of("Table", "Foreign key", "References", "Rows with an edge"), rows);
  }
}
