package io.graphfeed.loader.internal.views;

import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Tensor;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Names the requested views of a batch, so that none takes the name of one of its tensors. */
public final class BatchViews {
  /** Each view by its name, in order. */
  public final Map<String, Function<Minibatch, Tensor>> destinations = new LinkedHashMap<>();

  public final Map<String, Function<Minibatch, List<String>>> originalIds = new LinkedHashMap<>();

  private final Collection<String> tensors;

  /** For batches with tensors of these names, and with these types and hops. */
  public BatchViews(
      List<ExtraView> views,
      Collection<String> tensors,
      Collection<String> nodeTypes,
      Collection<String> edgeTypes,
      int hops) {
    this.tensors = tensors;
    if (views.contains(ExtraView.COO)) {
      IntStream.range(0, hops).forEach(hop -> addDestinations(hop, edgeTypes));
    }
    if (views.contains(ExtraView.ORIGINAL_IDS)) {
      addOriginalIds(nodeTypes);
    }
  }

  private void addDestinations(int hop, Collection<String> types) {
    destinations.put(free("destinations_" + hop), batch -> batch.destinations(hop));
    for (String type : types) {
      if (tensors.contains(type + "/indptr_" + hop)) {
        destinations.put(
            free(type + "/destinations_" + hop), batch -> batch.block(hop, type).destinations());
      }
    }
  }

  private void addOriginalIds(Collection<String> types) {
    originalIds.put(free("original_ids"), Minibatch::originalIds);
    for (String type : types) {
      if (tensors.contains(type + "/nodes")) {
        originalIds.put(free(type + "/original_ids"), batch -> batch.originalIds(type));
      }
    }
  }

  /** A view's name. A feature keeps its own, whichever views are asked for. */
  public String free(String name) {
    return tensors.contains(name) ? free("view_" + name) : name;
  }
}
