package io.graphfeed.preprocess.internal.spec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.preprocess.MissingNodes;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.composite.CompositeColumns;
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
    MissingNodes missingNodes,
    TableLinks keys) {
  /** The {@code id} of a table that has a node for each row. */
  public static final String NO_KEY = "(no key)";

  public NodeTableSpec {
    require(
        type.isFixed() || lists.isEmpty(),
        "a list of ids cannot split %s, whose rows have several types",
        source.name());
    require(
        type.isFixed() || (keys.references().isEmpty() && !id.equals(NO_KEY)),
        "the rows of %s have several types, so it needs an id and can have no references",
        source.name());
    require(
        !id.equals(NO_KEY) || lists.isEmpty(),
        "a list of ids cannot split %s, which has no key",
        source.name());
    require(
        !id.equals(NO_KEY) || !keys.references().isEmpty() || !attributes.isEmpty(),
        "%s has no key, so it needs references, features or a time",
        source.name());
    require(
        missingNodes != MissingNodes.ADD || !keys.references().isEmpty(),
        "a node table's missing nodes are 'fail' or 'drop', unless it has references");
  }

  public boolean hasKey() {
    return !id.equals(NO_KEY);
  }

  /** Empty if it has no key. */
  public List<String> idColumns() {
    return hasKey() ? CompositeColumns.of(source, id) : List.of();
  }

  public NodeTableSpec with(AttributeSpec other) {
    return new NodeTableSpec(type, source, id, other, lists, missingNodes, keys);
  }

  /** A table that only says which nodes there are. */
  static NodeTableSpec ofIds(String type, TableSource source) {
    return new NodeTableSpec(
        TypePattern.ofNodes(type, List.of()),
        source,
        "0",
        new AttributeSpec(List.of(), false, null, List.of()),
        List.of(),
        MissingNodes.FAIL,
        TableLinks.NONE);
  }

  Map<String, Object> description() {
    Map<String, Object> description = new LinkedHashMap<>();
    description.put("type", type.name());
    description.put("table", source.name());
    if (hasKey()) {
      description.put("id", id);
    }
    description.putAll(attributes.description());
    keys.describe(description);
    return description;
  }
}
