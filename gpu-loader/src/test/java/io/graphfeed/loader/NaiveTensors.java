package io.graphfeed.loader;

import io.graphfeed.loader.NaiveBatch.Entry;
import io.graphfeed.loader.NaiveBatch.Hop;
import io.graphfeed.loader.NaiveBatch.Placed;
import io.graphfeed.loader.NaiveBatch.Sampled;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays a batch of the reference out as tensors, whole and by type. */
final class NaiveTensors {
  /** Those of {@link Minibatch#tensors}, in its order. */
  final Map<String, long[]> listed = new LinkedHashMap<>();

  /** Also those that only an accessor gives. */
  final Map<String, long[]> all = new HashMap<>();

  private final NaiveSampler sampler;
  private final TypedGraph graph;
  private final Scenario scenario;
  private final NaiveBatch batch;
  private final String[] typeAt;
  private final int[] positionInType;

  NaiveTensors(NaiveSampler sampler, NaiveBatch batch) {
    this.sampler = sampler;
    this.batch = batch;
    graph = sampler.graph;
    scenario = sampler.scenario;
    typeAt = batch.entries.stream().map(entry -> typeOf(entry.node())).toArray(String[]::new);
    Map<String, Integer> counts = new HashMap<>();
    positionInType =
        Stream.of(typeAt).mapToInt(t -> counts.merge(t, 1, Integer::sum) - 1).toArray();
    addWhole();
    addViews();
    scenario.list(Word.FEATURES).forEach(name -> addFeatures(name, false));
    scenario.list(Word.EDGE_FEATURES).forEach(name -> addFeatures(name, true));
  }

  private void addWhole() {
    addSeeds("", batch.seeds, this::node, position -> position, true);
    add("nodes", batch.entries.stream().map(Entry::node), true);
    add("node_times", batch.entries.stream().map(Entry::time), scenario.temporal());
    add("batch", batch.entries.stream().map(Entry::seed), scenario.has(Word.DISJOINT));
    // The seeds' tensors and the nodes' are interleaved.
    Stream.of(
            "nodes",
            "seed_positions",
            "seed_times",
            "node_times",
            "batch",
            "negatives",
            "negative_positions")
        .filter(listed::containsKey)
        .forEach(name -> listed.put(name, listed.remove(name)));
    List<String> types = List.copyOf(graph.edgeTypes.keySet());
    for (String suffix : batch.lists.keySet()) {
      Hop whole = batch.lists.get(suffix);
      addEdges("", suffix, whole, position -> position, true);
      add(
          "edge_types" + suffix,
          whole.edges().stream().map(sampled -> types.indexOf(sampled.edge().type())),
          sampler.hasEdgeIds() && types.size() > 1);
    }
  }

  private void addViews() {
    boolean severalNodeTypes = graph.nodeTypes.size() > 1;
    boolean shown = sampler.hasViews() && (severalNodeTypes || graph.edgeTypes.size() > 1);
    for (String type : sampler.seeds.types()) {
      addSeeds(
          type + "/",
          batch.seeds.stream().filter(placed -> placed.seed().type().equals(type)).toList(),
          this::row,
          position -> positionInType[position],
          shown && (severalNodeTypes || sampler.seeds.types().size() > 1));
    }
    for (String type : graph.nodeTypes.keySet()) {
      List<Integer> positions = positionsOf(type, typeAt.length);
      add(
          type + "/counts",
          batch.hops.stream().map(hop -> positionsOf(type, hop.entries()).size()),
          false);
      add(type + "/nodes", positions.stream().map(this::row), shown && severalNodeTypes);
      add(
          type + "/node_times",
          positions.stream().map(position -> batch.entries.get(position).time()),
          shown && severalNodeTypes && scenario.temporal());
      add(
          type + "/batch",
          positions.stream().map(position -> batch.entries.get(position).seed()),
          shown && severalNodeTypes && scenario.has(Word.DISJOINT));
    }
    for (String type : graph.edgeTypes.keySet()) {
      for (String suffix : sampler.hasBlocks() ? batch.lists.keySet() : List.<String>of()) {
        Hop whole = batch.lists.get(suffix);
        Hop block =
            new Hop(
                positionsOf(TypedGraph.destinationType(type), whole.entries()).size(),
                whole.edges().stream().filter(edge -> edge.edge().type().equals(type)).toList());
        addEdges(type + "/", suffix, block, at -> positionInType[at], shown);
      }
    }
  }

  private void addSeeds(
      String prefix, List<Placed> seeds, IntUnaryOperator id, IntUnaryOperator at, boolean shown) {
    List<Integer> ends = seeds.stream().flatMap(seed -> seed.ends().stream()).toList();
    List<Integer> negatives = seeds.stream().flatMap(seed -> seed.negatives().stream()).toList();
    add(prefix + "seeds", ends.stream().map(id::applyAsInt), shown);
    if (sampler.seeds.haveLabels()) {
      add(prefix + "labels", seeds.stream().map(placed -> placed.seed().label()), shown);
    }
    add(prefix + "seed_positions", ends.stream().map(at::applyAsInt), shown);
    add(
        prefix + "seed_times",
        seeds.stream().map(placed -> placed.seed().time()),
        prefix.isEmpty() && scenario.temporal());
    if (scenario.has(Word.NEGATIVES)) {
      add(prefix + "negatives", negatives.stream().map(id::applyAsInt), shown);
      add(prefix + "negative_positions", negatives.stream().map(at::applyAsInt), shown);
    }
  }

  private void addEdges(
      String prefix, String suffix, Hop part, IntUnaryOperator at, boolean shown) {
    List<Sampled> edges = part.edges();
    long[] indptr = new long[part.entries() + 1];
    edges.forEach(edge -> indptr[at.applyAsInt(edge.destination()) + 1]++);
    Arrays.parallelPrefix(indptr, Long::sum);
    add(prefix + "indptr" + suffix, Arrays.stream(indptr).boxed(), shown);
    add(prefix + "indices" + suffix, edges.stream().map(e -> at.applyAsInt(e.source())), shown);
    add(
        prefix + "visit_counts" + suffix,
        edges.stream().map(Sampled::visits),
        shown && scenario.has(Word.WALKS));
    add(
        prefix + "destinations" + suffix,
        edges.stream().map(edge -> at.applyAsInt(edge.destination())),
        false);
    add(
        prefix + "edge_ids" + suffix,
        edges.stream().map(edge -> edge.edge().id()),
        shown && sampler.hasEdgeIds());
  }

  private void addFeatures(String name, boolean onEdges) {
    for (TestFeature feature : graph.featuresNamed(name, onEdges)) {
      if (onEdges) {
        for (String suffix : batch.lists.keySet()) {
          addRows(graph.key(feature) + suffix, feature, "/edge_ids" + suffix);
        }
      } else {
        addRows(graph.key(feature), feature, "/nodes");
      }
    }
  }

  private void addRows(String name, TestFeature feature, String rows) {
    float[] values = feature.valuesAt(all.get(feature.type() + rows));
    boolean bits = feature.dtype().isFloatingPoint();
    add(
        name,
        IntStream.range(0, values.length)
            .mapToObj(i -> bits ? Float.floatToIntBits(values[i]) : (long) values[i]),
        true);
  }

  private void add(String name, Stream<? extends Number> values, boolean shown) {
    all.put(name, values.mapToLong(Number::longValue).toArray());
    if (shown) {
      listed.put(name, all.get(name));
    }
  }

  private List<Integer> positionsOf(String type, int entries) {
    return IntStream.range(0, entries).filter(at -> typeAt[at].equals(type)).boxed().toList();
  }

  private String typeOf(int node) {
    return graph.nodeTypes.keySet().stream()
        .filter(type -> node < graph.offset(type) + graph.nodeCount(type))
        .findFirst()
        .orElseThrow();
  }

  private int node(int position) {
    return batch.entries.get(position).node();
  }

  private int row(int position) {
    return node(position) - graph.offset(typeAt[position]);
  }
}
