package io.graphfeed.dataset.internal.graphbolt;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.ExtraTimes;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.InputEdges;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the times of a dataset that DGL preprocessed. Where they cannot be used it keeps the
 * reason, since a loader that ignores time can still use the rest.
 */
final class DglTimes {
  static final String NODE_ATTRIBUTES = "node_attributes";

  /** The edges' times, if they are in the order of the CSC. */
  @Nullable ArrayRegion byPosition;

  private final Path directory;
  private final DglTopology topology;
  private final Map<String, ArrayRegion> ofNodes = new HashMap<>();
  private final Map<String, ArrayRegion> ofEdges = new HashMap<>();
  private @Nullable InputEdges inputEdges;
  private @Nullable String unread;

  DglTimes(Path directory, YamlNode root, TorchGraphReader graph, DglTopology topology) {
    this.directory = directory;
    this.topology = topology;
    try {
      if (graph.names(NODE_ATTRIBUTES).contains(GraphSchema.TIME)) {
        ArrayRegion all = attribute(graph, NODE_ATTRIBUTES, topology.indptr.shape()[0] - 1);
        long first = 0;
        for (Manifest.NodeType type : topology.nodeTypes) {
          ofNodes.put(type.name(), slice(all, first, type.count()));
          first += type.count();
        }
      }
      if (graph.names(DglTopology.EDGE_ATTRIBUTES).contains(GraphSchema.TIME)) {
        takeEdgeAttribute(
            root, attribute(graph, DglTopology.EDGE_ATTRIBUTES, topology.indices.shape()[0]));
      }
      root.get("feature_data").items().stream().filter(DglTimes::isTime).forEach(this::takeFeature);
      if (!ofEdges.isEmpty() && topology.ids == null) {
        inputEdges = rawEdges();
      }
    } catch (DatasetException e) {
      unread = "its '%s' cannot be read (%s)".formatted(GraphSchema.TIME, e.getMessage());
    }
  }

  private ArrayRegion attribute(TorchGraphReader graph, String group, long length) {
    ArrayRegion times = graph.vector(group, GraphSchema.TIME);
    if (times.dtype() != DType.INT64 || times.shape()[0] != length) {
      throw DatasetException.damaged(times.file().path(), "it is not an int64 for each of them");
    }
    return times;
  }

  private static ArrayRegion slice(ArrayRegion all, long first, long count) {
    long offset = all.dataOffset() + first * all.dtype().bytes();
    return new ArrayRegion(all.file(), all.dtype(), new long[] {count}, offset, null);
  }

  // GraphBolt's sampler expects the order of the CSC, but its preprocessing leaves the input's.
  private void takeEdgeAttribute(YamlNode root, ArrayRegion all) {
    boolean fromInput =
        root.get("include_original_edge_id").isPresent()
            && rawGraph().get("feature_data").items().stream()
                .anyMatch(entry -> isTime(entry) && entry.get("domain").text().equals("edge"));
    if (!fromInput) {
      byPosition = all;
      return;
    }
    long first = 0;
    for (Manifest.EdgeType type : topology.edgeTypes) {
      ofEdges.put(type.name(), slice(all, first, type.count()));
      first += type.count();
    }
  }

  private static boolean isTime(YamlNode feature) {
    return feature.get("name").textOr("").equals(GraphSchema.TIME);
  }

  private void takeFeature(YamlNode entry) {
    ArrayRegion times = new DglFiles(directory).npy(entry);
    if (!GraphSchema.isOneInteger(times.dtype(), times.shape())) {
      throw DatasetException.damaged(times.file().path(), "it is not one integer per row");
    }
    if (entry.get("domain").text().equals("edge")) {
      ofEdges.putIfAbsent(topology.typeOf(entry, false), times);
    }
  }

  private YamlNode rawGraph() {
    return DglFiles.metadata(directory.resolve("metadata.yaml")).get("graph");
  }

  private InputEdges rawEdges() {
    List<String> names = topology.edgeTypes.stream().map(Manifest.EdgeType::name).toList();
    Comparator<YamlNode> byType =
        Comparator.comparingInt(entry -> names.indexOf(topology.typeOf(entry, false)));
    return new RawEdgeFiles(
        directory, rawGraph().get("edges").items().stream().sorted(byType).toList());
  }

  boolean wereRead(String attribute) {
    return attribute.equals(GraphSchema.TIME) && unread == null;
  }

  ExtraTimes found() {
    return new ExtraTimes(ofNodes, ofEdges, inputEdges, unread);
  }
}
