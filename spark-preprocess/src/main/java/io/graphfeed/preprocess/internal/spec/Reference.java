package io.graphfeed.preprocess.internal.spec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.io.Serializable;
import java.util.List;

/**
 * A foreign key of a node table.
 *
 * @param spelling its columns as the job gives them, with commas between several
 * @param type the node type whose ids it holds
 */
public record Reference(String spelling, List<String> columns, String type)
    implements Serializable {
  public Reference {
    require(
        !spelling.contains(":"),
        "the column '%s' cannot name an edge type, since it has a colon; give its position",
        spelling);
    require(
        !TypePattern.ofNodes(type, List.of()).name().equals(TypePattern.ANY),
        "a reference names one node type, not *");
  }

  /** The edges from the rows of this type to those that they name, as RelBench calls them. */
  public String edgeType(String child) {
    return child + ":f2p_" + String.join("_", columns) + ":" + type;
  }

  /** The options of those edges, which also make their reverses. */
  public EdgeSpec edges(NodeTableSpec child) {
    return new EdgeSpec(
        TypePattern.ofEdges(edgeType(child.type().name()), List.of()),
        child.id(),
        spelling,
        /* undirected= */ false,
        "rev_*",
        /* dedup= */ false,
        child.missingNodes(),
        new AttributeSpec(List.of(), false, null, List.of()));
  }
}
