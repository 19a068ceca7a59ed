package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.DatasetContents;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.Manifest;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** A dataset's features by type and name, and those among them that hold times or weights. */
final class FeatureArrays {
  final Map<String, Map<String, StoredArray>> ofNodeTypes = new HashMap<>();
  final Map<String, Map<String, StoredArray>> ofEdgeTypes = new HashMap<>();
  final Map<String, StoredArray> ofNodesByKey = new LinkedHashMap<>();
  final Map<String, StoredArray> nodeTimes = new HashMap<>();
  final Map<String, StoredArray> edgeTimes = new HashMap<>();
  final Map<String, StoredArray> edgeWeights = new HashMap<>();

  FeatureArrays(DatasetContents contents) {
    for (Manifest.Feature feature : contents.manifest().features()) {
      StoredArray array = new StoredArray(contents.regions().apply(feature.array()));
      boolean onNodes = GraphSchema.onNodes(feature);
      (onNodes ? ofNodeTypes : ofEdgeTypes)
          .computeIfAbsent(feature.type(), type -> new LinkedHashMap<>())
          .put(feature.name(), array);
      if (onNodes) {
        ofNodesByKey.put(GraphSchema.key(contents.manifest(), feature), array);
      }
      if (GraphSchema.holdsTimes(feature)) {
        (onNodes ? nodeTimes : edgeTimes).put(feature.type(), array);
      } else if (GraphSchema.holdsWeights(feature)) {
        edgeWeights.put(feature.type(), array);
      }
    }
    contents
        .times()
        .ofNodes()
        .forEach((type, times) -> nodeTimes.put(type, new StoredArray(times)));
    contents
        .times()
        .ofEdges()
        .forEach((type, times) -> edgeTimes.put(type, new StoredArray(times)));
  }
}
