package io.graphfeed.loader.internal.graph;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.util.Typos;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the types that a caller names, or leaves out where there is only one. */
public final class TypeChoice {
  private TypeChoice() {}

  public static List<String> all(GraphDataset dataset, boolean edges) {
    return List.copyOf((edges ? dataset.edgeTypes() : dataset.nodeTypes()).keySet());
  }

  public static String choose(GraphDataset dataset, boolean edges, @Nullable String type) {
    List<String> types = all(dataset, edges);
    String what = edges ? "edge type" : "node type";
    if (type == null) {
      require(types.size() == 1, "name the %s; the dataset has %s", what, types);
      return types.get(0);
    }
    require(
        types.contains(type),
        "there is no %s '%s'; the dataset has %s%s",
        what,
        type,
        types,
        Typos.nearest(type, types));
    return type;
  }

  /** The node type itself, or an edge type's source and destination types. */
  public static List<String> ends(GraphDataset dataset, boolean edges, String type) {
    if (!edges) {
      return List.of(type);
    }
    GraphSchema.Ends ends = dataset.schema().ends(type);
    return List.of(ends.sources().type(), ends.destinations().type());
  }
}
