package io.graphfeed.dataset.internal.dgl;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.Schema;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The times in a saved graph's attributes, and whether the dataset has any that cannot be used. */
final class DglTimes {
  static final String NODE_ATTRIBUTES = "node_attributes";

  /** By type. */
  final Map<String, ArrayRegion> ofNodes = new HashMap<>();

  /** By position in the CSC. */
  final @Nullable ArrayRegion ofEdges;

  @Nullable String unread;

  DglTimes(TorchGraph graph, DglTopology topology) {
    ofEdges = read(graph, DglTopology.EDGE_ATTRIBUTES, topology.indices.shape()[0]);
    ArrayRegion all = read(graph, NODE_ATTRIBUTES, topology.indptr.shape()[0] - 1);
    if (all != null) {
      long offset = all.dataOffset();
      for (Manifest.NodeType type : topology.nodeTypes) {
        long[] shape = {type.count()};
        ofNodes.put(type.name(), new ArrayRegion(all.file(), all.dtype(), shape, offset, null));
        offset += type.count() * all.dtype().bytes();
      }
    }
  }

  private @Nullable ArrayRegion read(TorchGraph graph, String group, long length) {
    if (!graph.names(group).contains(Schema.TIME)) {
      return null;
    }
    String unfit = "'%s' in the graph's %s is not a vector of int64".formatted(Schema.TIME, group);
    try {
      ArrayRegion times = graph.vector(group, Schema.TIME);
      if (times.dtype() == DType.INT64 && times.shape()[0] == length) {
        return times;
      }
      unread = unfit;
    } catch (DatasetException notAVector) {
      // The rest of the dataset is sound, and a loader that ignores time can use it.
      unread = unfit;
    }
    return null;
  }

  boolean wereRead(String group, String name) {
    return name.equals(Schema.TIME)
        && (group.equals(NODE_ATTRIBUTES) ? !ofNodes.isEmpty() : ofEdges != null);
  }

  void checkFeature(String name, ArrayRegion array) {
    if (name.equals(Schema.TIME) && !Schema.isOneInteger(array.dtype(), array.shape())) {
      unread = "the feature '%s' is not one integer per row".formatted(name);
    }
  }

  /** For an edge feature that nothing ties to edges. */
  void missEdgeFeature(String name) {
    if (name.equals(Schema.TIME) && ofEdges == null) {
      unread = "the edges' times need DGL to preprocess with include_original_edge_id=True";
    }
  }
}
