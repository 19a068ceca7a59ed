package io.graphfeed.loader.spark.internal.table.content;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.internal.graph.TypeChoice;
import io.graphfeed.loader.internal.options.PlacementOptions;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options of both the nodes and the edges table. */
record ScanOptions(OptionValues given) {
  private static final Option<String> TYPE =
      Option.of("type", "TYPE", ValueType.TEXT, "The node or edge type.");

  /** {@code more} are the options that only this table has. */
  static ScanOptions of(Map<String, String> keys, String owner, Option<?>... more) {
    List<Option<?>> known = new ArrayList<>(List.of(more));
    known.addAll(List.of(TYPE, TableKeys.PARTITIONS, PlacementOptions.NO_VERIFY));
    return new ScanOptions(TableKeys.read(known, keys, owner));
  }

  boolean verifies() {
    return !given.has(PlacementOptions.NO_VERIFY);
  }

  @Nullable Integer partitions() {
    return TableKeys.partitions(given);
  }

  String type(GraphDataset data, boolean edges) {
    List<String> types = TypeChoice.all(data, edges);
    require(given.has(TYPE) || types.size() == 1, "set the option 'type' to one of %s", types);
    return TypeChoice.choose(data, edges, given.find(TYPE).orElse(null));
  }
}
