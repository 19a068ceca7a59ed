package io.graphfeed.dataset.internal.format;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Answers questions that follow from a manifest, such as where a node type's numbers start and
 * which types an edge type joins.
 */
public final class GraphSchema {
  public static final String DGL_METADATA = "preprocessed/metadata.yaml";

  /** The feature that holds the times of a type's nodes or edges. */
  public static final String TIME = "timestamp";

  /** The key of a feature's transform that is false if it is fetched only when it is named. */
  public static final String INPUT = "input";

  /** A node type's global numbers: {@code count} of them from {@code offset}. */
  public record Nodes(String type, long offset, long count) {}

  public record Ends(Nodes sources, Nodes destinations) {}

  private final Path file;
  private final Map<String, Nodes> nodes = new HashMap<>();
  private final Map<String, Long> edges = new HashMap<>();

  /** Errors name {@code file}. */
  public GraphSchema(
      Path file, List<Manifest.NodeType> nodeTypes, List<Manifest.EdgeType> edgeTypes) {
    this.file = file;
    long offset = 0;
    for (Manifest.NodeType type : nodeTypes) {
      nodes.put(type.name(), new Nodes(type.name(), offset, type.count()));
      offset += type.count();
    }
    edgeTypes.forEach(type -> edges.put(type.name(), type.count() + type.heldOutCount()));
  }

  public Nodes nodes(String nodeType) {
    return find(nodes, "node", nodeType);
  }

  /** The number of edge ids, and so of rows in a feature: held-out edges have them too. */
  public long edgeCount(String edgeType) {
    return find(edges, "edge", edgeType);
  }

  /** Throws unless the feature has a row for each of its type's nodes or edges. */
  public void checkRows(Path directory, Manifest.Feature feature) {
    long rows = onNodes(feature) ? nodes(feature.type()).count() : edgeCount(feature.type());
    long found = feature.array().shape()[0];
    if (found != rows) {
      throw DatasetException.damaged(
          directory.resolve(feature.array().path()),
          "feature '%s' has %d rows, but '%s' has %d %ss"
              .formatted(feature.name(), found, feature.type(), rows, feature.domain()));
    }
  }

  public Ends ends(String edgeType) {
    String[] parts = edgeType.split(":", -1);
    if (nodes.size() == 1) {
      Nodes only = nodes.values().iterator().next();
      return new Ends(only, only);
    }
    if (parts.length != 3) {
      throw DatasetException.damaged(
          file, "the edge type '" + edgeType + "' is not source:relation:destination");
    }
    return new Ends(nodes(parts[0]), nodes(parts[2]));
  }

  /** The number of rows that each column of a set's seeds can name. */
  public long[] seedLimits(String type, boolean pairs) {
    return pairs
        ? new long[] {ends(type).sources.count, ends(type).destinations.count}
        : new long[] {nodes(type).count};
  }

  private <T> T find(Map<String, T> types, String domain, String name) {
    T found = types.get(name);
    if (found == null) {
      throw DatasetException.damaged(
          file, "it names the %s type '%s', which the graph lacks".formatted(domain, name));
    }
    return found;
  }

  public static boolean onNodes(Manifest.Feature feature) {
    return feature.domain().equals("node");
  }

  /** A user's own feature may have the same name, but it also has the state of a transform. */
  public static boolean holdsTimes(Manifest.Feature feature) {
    return feature.name().equals(TIME)
        && feature.transform() == null
        && isOneInteger(feature.array().dtype(), feature.array().shape());
  }

  /** Whether it is fetched by default. One that holds a task's labels or splits must not be. */
  public static boolean isInput(Manifest.Feature feature) {
    return feature.transform() == null || !Objects.equals(feature.transform().get(INPUT), false);
  }

  public static boolean holdsWeights(Manifest.Feature feature) {
    return feature.transform() != null && Objects.equals(feature.transform().get("kind"), "weight");
  }

  /** Whether that is what each row of such an array has. */
  public static boolean isOneInteger(DType dtype, long[] shape) {
    return !dtype.isFloatingPoint() && NpyHeader.padded(dtype, shape).rowBytes() == dtype.bytes();
  }

  /** A feature's name, or {@code type/name} where its domain has several types. */
  public static String key(Manifest manifest, Manifest.Feature feature) {
    int types = (onNodes(feature) ? manifest.nodeTypes() : manifest.edgeTypes()).size();
    return types > 1 ? feature.type() + "/" + feature.name() : feature.name();
  }

  /** A task that states no kind is on nodes, and its arrays tell whether it classifies them. */
  public static String kind(Manifest.Task task) {
    if (task.kind() != null) {
      return task.kind();
    }
    return task.numClasses() != null && hasClassCodes(task) ? "node_classification" : "nodes";
  }

  /** Whether every label is one integer, and there are some. */
  static boolean hasClassCodes(Manifest.Task task) {
    List<Manifest.Array> labels =
        task.sets().stream().map(Manifest.SeedSet::labels).filter(array -> array != null).toList();
    return !labels.isEmpty()
        && labels.stream().allMatch(array -> isOneInteger(array.dtype(), array.shape()));
  }
}
