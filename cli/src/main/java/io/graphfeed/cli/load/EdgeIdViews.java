package io.graphfeed.cli.load;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.internal.ids.EdgeIds;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The original ids that a dump has beside each array of edge ids whose types all have them. */
final class EdgeIdViews {
  private EdgeIdViews() {}

  static Map<String, NpyContent> of(Minibatch batch, Set<String> tensors) {
    Map<String, NpyContent> views = new LinkedHashMap<>();
    List<String> types = batch.edgeTypeNames();
    List<StoredArray> all =
        types.stream().flatMap(type -> EdgeIds.stored(batch.dataset(), type).stream()).toList();
    for (int hop = 0; hop < batch.hops(); hop++) {
      if (tensors.contains("edge_ids_" + hop) && all.size() == types.size()) {
        views.put(
            "original_edge_ids_" + hop,
            all.stream().allMatch(EdgeIds::areIntegers)
                ? NpyContent.of(batch.originalIntegerEdgeIds(hop))
                : NpyContent.of(batch.originalEdgeIds(hop)));
      }
      for (String type : types) {
        Optional<StoredArray> own = EdgeIds.stored(batch.dataset(), type);
        if (tensors.contains(type + "/edge_ids_" + hop) && own.isPresent()) {
          views.put(
              type + "/original_edge_ids_" + hop,
              EdgeIds.areIntegers(own.get())
                  ? NpyContent.of(batch.originalIntegerEdgeIds(hop, type))
                  : NpyContent.of(batch.originalEdgeIds(hop, type)));
        }
      }
    }
    return views;
  }
}
