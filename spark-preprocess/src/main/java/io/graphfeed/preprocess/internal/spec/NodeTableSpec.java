package io.graphfeed.preprocess.internal.spec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.preprocess.MissingNodes;
import io.graphfeed.preprocess.internal.read.TableSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table with a row per node, and the options for reading it. */
public record NodeTableSpec(
    TypePattern type,
    TableSource source,
    String id,
    AttributeSpec attributes,
    List<SplitList> lists,
    MissingNodes missingNodes) {
  public NodeTableSpec {
    require(
        type.isFixed() || lists.isEmpty(),
        "a list of ids cannot split %s, whose rows have several types",
        source.name());
  }

  public NodeTableSpec with(AttributeSpec other) {
    return new NodeTableSpec(type, source, id, other, lists, missingNodes);
  }

  /** A table that only says which nodes there are. */
  static NodeTableSpec ofIds(String type, TableSource source) {
    return new NodeTableSpec(
        TypePattern.ofNodes(type, List.of()),
        source,
        "0",
        new AttributeSpec(List.of(), false, null, List.of()),
        List.of(),
        MissingNodes.FAIL);
  }

  Map<String, Object> description() {
    Map<String, Object> description = new LinkedHashMap<>();
    description.put("type", type.name());
    description.put("table", source.name());
    description.put("id", id);
    description.putAll(attributes.description());
    return description;
  }
}
