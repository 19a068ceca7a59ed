package io.graphfeed.loader.internal.views;

import io.graphfeed.loader.Block;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Tensor;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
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
    if (views.contains(ExtraView.COO) && hasHops(tensors)) {
      IntStream.range(0, hops)
          .forEach(
              hop ->
                  addDestinations(
                      "_" + hop,
                      edgeTypes,
                      batch -> batch.destinations(hop),
                      (batch, type) -> batch.block(hop, type)));
    } else if (views.contains(ExtraView.COO)) {
      addDestinations("", edgeTypes, Minibatch::destinations, Minibatch::block);
    }
    if (views.contains(ExtraView.ORIGINAL_IDS)) {
      addOriginalIds(nodeTypes);
    }
  }

  /**
   * Whether batches with these tensors, in order, have an edge list for each hop. A feature may be
   * named like either kind of list, but it comes after the batch's own.
   */
  public static boolean hasHops(Collection<String> tensors) {
    return tensors.stream()
        .filter(name -> name.startsWith("indptr"))
        .limit(1)
        .anyMatch("indptr_0"::equals);
  }

  private void addDestinations(
      String suffix,
      Collection<String> types,
      Function<Minibatch, Tensor> whole,
      BiFunction<Minibatch, String, Block> block) {
    destinations.put(free("destinations" + suffix), whole);
    for (String type : types) {
      if (tensors.contains(type + "/indptr" + suffix)) {
        destinations.put(
            free(type + "/destinations" + suffix),
            batch -> block.apply(batch, type).destinations());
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
