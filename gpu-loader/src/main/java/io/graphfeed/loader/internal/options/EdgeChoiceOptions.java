package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.model.ValueType.INT;
import static io.graphfeed.loader.internal.options.model.ValueType.TEXT;
import static io.graphfeed.loader.internal.options.model.ValueType.choice;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.Expand;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.Subgraph;
import io.graphfeed.loader.internal.options.model.KeyValue;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.ValueType.Shape;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The options that refine how a node chooses among its in-edges. */
public final class EdgeChoiceOptions {
  static final Option<Expand> EXPAND =
      Option.of(
              "expand",
              "all|new",
              choice(Expand.values()),
              "Sample each hop from all nodes so far, or only from the newly reached. Default: all.")
          .byDefault(Expand.ALL);
  static final Option<Boolean> DISJOINT =
      Option.ofSwitch("disjoint", "Give each seed a subgraph of its own, and add the array batch.");
  static final Option<Subgraph> SUBGRAPH =
      Option.of(
          "subgraph",
          "KIND",
          choice(Subgraph.values()),
          "Give the sampled edges of each hop (directional), one list of them and their reverses"
              + " (bidirectional), or one list of all edges between the sampled nodes (induced)."
              + " Default: directional.");
  static final Option<Boolean> REPLACE = Option.ofSwitch("replace", "Sample with replacement.");
  static final Option<Boolean> WEIGHTED =
      Option.ofSwitch("weighted", "Sample in proportion to the dataset's edge weights.");
  static final Option<String> WEIGHT_FEATURE =
      Option.of(
          "weight-feature",
          "NAME",
          TEXT,
          "Sample in proportion to this edge feature. Default: none.");
  static final Option<String> MASK =
      Option.of(
          "mask",
          "NAME",
          TEXT,
          "Sample only edges at which this edge feature is not 0. Default: none.");
  static final Option<Boolean> PER_EDGE_TYPE =
      Option.ofSwitch("per-edge-type", "Apply the fanout to each edge type separately.");
  static final Option<List<KeyValue<List<Integer>>>> TYPE_FANOUT =
      Option.of(
              "type-fanout",
              "ETYPE=N,N",
              INT.commaSeparated()
                  .pairs(
                      Shape.MAP,
                      "user:rates:movie=5,5",
                      text -> KeyValue.splitAt(text, text.lastIndexOf('='))),
              "Give one edge type its own fanouts. It may be repeated, and implies"
                  + " --per-edge-type. Default: those of --fanout.")
          .byDefault(List.of());

  public static final List<Option<?>> ALL =
      List.of(
          EXPAND,
          DISJOINT,
          SUBGRAPH,
          REPLACE,
          WEIGHTED,
          WEIGHT_FEATURE,
          MASK,
          PER_EDGE_TYPE,
          TYPE_FANOUT);

  private EdgeChoiceOptions() {}

  static void check(OptionValues given) {
    given.conflicts(WEIGHTED, WEIGHT_FEATURE, MASK);
    given.conflicts(WEIGHT_FEATURE, MASK);
  }

  static Sampler refine(OptionValues given, Sampler plain, GraphDataset data) {
    Sampler sampler = plain.expand(given.get(EXPAND));
    if (given.has(DISJOINT)) {
      sampler = sampler.disjoint();
    }
    if (given.has(SUBGRAPH)) {
      sampler = sampler.subgraph(given.get(SUBGRAPH));
    }
    if (given.has(REPLACE)) {
      sampler = sampler.withReplacement();
    }
    if (given.has(WEIGHTED)) {
      given.require(
          data.weights().isPresent(),
          "%s needs a dataset with edge weights; build one with --weight, or name an edge"
              + " feature with %s",
          WEIGHTED,
          WEIGHT_FEATURE);
      sampler = sampler.weighted();
    }
    if (given.has(WEIGHT_FEATURE)) {
      sampler = sampler.weighted(given.get(WEIGHT_FEATURE));
    }
    if (given.has(MASK)) {
      sampler = sampler.masked(given.get(MASK));
    }
    return withTypeFanouts(given, given.has(PER_EDGE_TYPE) ? sampler.perEdgeType() : sampler);
  }

  private static Sampler withTypeFanouts(OptionValues given, Sampler plain) {
    Sampler sampler = plain;
    int hops = plain.fanouts().length;
    Set<String> seen = new HashSet<>();
    for (KeyValue<List<Integer>> entry : given.get(TYPE_FANOUT)) {
      given.require(seen.add(entry.key()), "%s is given twice for '%s'", TYPE_FANOUT, entry.key());
      given.require(
          entry.value().size() == hops,
          "%s %s needs a number for each of the %d hops of %s",
          TYPE_FANOUT,
          entry,
          hops,
          SamplingOptions.FANOUT);
      sampler = sampler.fanout(entry.key(), SamplingOptions.toArray(entry.value()));
    }
    return sampler;
  }
}
