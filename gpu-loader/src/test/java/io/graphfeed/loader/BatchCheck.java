package io.graphfeed.loader;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Compares a batch with the reference's. */
record BatchCheck(Minibatch batch, NaiveSampler reference, NaiveTensors expected) {
  static BatchCheck of(Minibatch batch, NaiveSampler reference) {
    return new BatchCheck(batch, reference, reference.tensors(batch.epoch(), batch.number()));
  }

  BatchCheck tensorsMatch() {
    Map<String, Tensor> tensors = batch.tensors();
    assertThat(List.copyOf(tensors.keySet()))
        .as("%s", reference.scenario)
        .isEqualTo(List.copyOf(expected.listed.keySet()));
    tensors.forEach(this::check);
    return this;
  }

  /** Also what {@link Minibatch#tensors} leaves out, such as the COO form. */
  void accessorsMatch() {
    Scenario scenario = reference.scenario;
    List<String> seedTypes = reference.seeds.types();
    long[] shape =
        TypedGraph.isEdgeType(seedTypes.get(0))
            ? new long[] {batch.seedCount(), 2}
            : new long[] {batch.seedCount()};
    assertThat(batch.seeds().shape()).isEqualTo(shape).isEqualTo(batch.seedPositions().shape());
    assertThat(batch.seeds().dtype()).isEqualTo(reference.graph.ids());
    assertThat(batch.nodes().dtype()).isEqualTo(reference.graph.ids());
    if (scenario.has(Word.NEGATIVES)) {
      assertThat(batch.negatives().shape())
          .containsExactly(batch.seedCount(), scenario.number(Word.NEGATIVES, 0))
          .isEqualTo(batch.negativePositions().shape());
    }
    for (int hop = 0; !scenario.hasOneList() && hop < batch.hops(); hop++) {
      check("destinations_" + hop, batch.destinations(hop));
      check("indptr_" + hop, batch.indptr(hop));
      check("indices_" + hop, batch.indices(hop));
      assertThat(batch.nodeCount(hop)).isEqualTo(expected.all.get("indptr_" + hop).length - 1);
    }
    if (scenario.hasOneList()) {
      checkOnlyList();
    }
    if (reference.hasViews()) {
      assertThat(batch.seedTypes()).isEqualTo(seedTypes);
      seedTypes.forEach(this::checkSeeds);
      reference.graph.nodeTypes.keySet().forEach(this::checkNodes);
    }
    for (int hop = 0;
        reference.hasBlocks() && !scenario.hasOneList() && hop < batch.hops();
        hop++) {
      for (String type : reference.graph.edgeTypes.keySet()) {
        checkBlock("_" + hop, type, batch.block(hop, type));
      }
    }
  }

  private void checkSeeds(String type) {
    SeedView seeds = batch.seeds(type);
    assertThat(seeds.count()).isEqualTo(expected.all.get(type + "/seed_times").length);
    check(type + "/seeds", seeds.rows());
    check(type + "/seed_positions", seeds.positions());
    if (reference.seeds.haveLabels()) {
      check(type + "/labels", seeds.labels());
    }
    if (reference.scenario.temporal()) {
      check(type + "/seed_times", seeds.times());
    }
    if (reference.scenario.has(Word.NEGATIVES)) {
      check(type + "/negatives", seeds.negatives());
      check(type + "/negative_positions", seeds.negativePositions());
    }
  }

  private void checkNodes(String type) {
    check(type + "/nodes", batch.nodes(type));
    assertThat(
            IntStream.range(0, batch.hops()).mapToLong(hop -> batch.nodeCount(hop, type)).toArray())
        .as("the nodes of %s before each hop: %s", type, reference.scenario)
        .isEqualTo(expected.all.get(type + "/counts"));
    if (reference.scenario.temporal()) {
      check(type + "/node_times", batch.nodeTimes(type));
    }
    if (reference.scenario.has(Word.DISJOINT)) {
      check(type + "/batch", batch.batch(type));
    }
  }

  private void checkOnlyList() {
    check("indptr", batch.indptr());
    check("indices", batch.indices());
    check("destinations", batch.destinations());
    assertThat(batch.edgeCount()).isEqualTo(batch.indices().rows());
    if (reference.hasEdgeIds()) {
      check("edge_ids", batch.edgeIds());
    }
    if (expected.listed.containsKey("edge_types")) {
      check("edge_types", batch.edgeTypes());
    }
    batch.edgeFeatureNames().forEach(name -> check(name, batch.edgeFeature(name)));
    if (reference.hasBlocks()) {
      reference.graph.edgeTypes.keySet().forEach(type -> checkBlock("", type, batch.block(type)));
    }
  }

  private void checkBlock(String suffix, String type, Block block) {
    check(type + "/indptr" + suffix, block.indptr());
    check(type + "/indices" + suffix, block.indices());
    check(type + "/destinations" + suffix, block.destinations());
    if (reference.scenario.has(Word.WALKS)) {
      check(type + "/visit_counts" + suffix, block.visitCounts());
    }
    if (reference.hasEdgeIds()) {
      check(type + "/edge_ids" + suffix, block.edgeIds());
    }
    reference.scenario.list(Word.EDGE_FEATURES).stream()
        .flatMap(name -> reference.graph.featuresNamed(name, true).stream())
        .filter(feature -> feature.type().equals(type))
        .forEach(f -> check(reference.graph.key(f) + suffix, block.feature(f.name())));
  }

  private void check(String name, Tensor tensor) {
    long[] actual = elements(tensor);
    if (!Arrays.equals(actual, expected.all.get(name))) {
      assertThat(actual)
          .as(
              "%s of epoch %d, batch %d: %s",
              name, batch.epoch(), batch.number(), reference.scenario)
          .isEqualTo(expected.all.get(name));
    }
  }

  private static long[] elements(Tensor tensor) {
    if (!tensor.dtype().isFloatingPoint()) {
      return tensor.toLongArray();
    }
    float[] values = tensor.toFloatArray();
    return IntStream.range(0, values.length)
        .mapToLong(i -> Float.floatToIntBits(values[i]))
        .toArray();
  }
}
