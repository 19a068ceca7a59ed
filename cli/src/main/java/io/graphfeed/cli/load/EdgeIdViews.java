package io.graphfeed.cli.load;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.internal.ids.EdgeIds;
import io.graphfeed.loader.internal.views.BatchViews;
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
    boolean byHop = BatchViews.hasHops(tensors);
    for (int hop = 0; hop < (byHop ? batch.hops() : 1); hop++) {
      String name = byHop ? "edge_ids_" + hop : "edge_ids";
      if (tensors.contains(name) && all.size() == types.size()) {
        views.put(
            "original_" + name,
            all.stream().allMatch(EdgeIds::areIntegers)
                ? NpyContent.of(
                    byHop ? batch.originalIntegerEdgeIds(hop) : batch.originalIntegerEdgeIds())
                : NpyContent.of(byHop ? batch.originalEdgeIds(hop) : batch.originalEdgeIds()));
      }
      for (String type : types) {
        Optional<StoredArray> own = EdgeIds.stored(batch.dataset(), type);
        if (tensors.contains(type + "/" + name) && own.isPresent()) {
          views.put(
              type + "/original_" + name,
              EdgeIds.areIntegers(own.get())
                  ? NpyContent.of(
                      byHop
                          ? batch.originalIntegerEdgeIds(hop, type)
                          : batch.originalIntegerEdgeIds(type))
                  : NpyContent.of(
                      byHop ? batch.originalEdgeIds(hop, type) : batch.originalEdgeIds(type)));
        }
      }
    }
    return views;
  }
}
