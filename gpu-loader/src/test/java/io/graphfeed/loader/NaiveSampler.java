package io.graphfeed.loader;

import java.util.Map;

/**
 * {@code docs/reference.md} with collections and sorting. It and the other {@code Naive} classes
 * share no product code.
 */
final class NaiveSampler {
  final TypedGraph graph;
  final Scenario scenario;
  final NaiveGraph edges;
  final NaiveSeeds seeds;

  NaiveSampler(TypedGraph graph, Scenario scenario) {
    this.graph = graph;
    this.scenario = scenario;
    seeds = new NaiveSeeds(graph, scenario);
    edges = new NaiveGraph(graph, scenario, seeds);
  }

  /** Uniform sampling, with all of the graph's features. */
  NaiveSampler(TestGraph graph, int batchSize, int[] fanouts, long seed) {
    this(
        graph.typed(),
        new Scenario(
            "batch=%d fanout=%s seed=%d %s"
                .formatted(
                    batchSize,
                    Scenario.join(fanouts),
                    seed,
                    graph.features.isEmpty()
                        ? ""
                        : "features=" + String.join(",", graph.featureNames()))));
  }

  /** What {@link Minibatch#tensors} should hold, with floats as the bits of a float32. */
  Map<String, long[]> batch(int epoch, long number) {
    return tensors(epoch, number).listed;
  }

  NaiveTensors tensors(int epoch, long number) {
    return new NaiveTensors(this, new NaiveBatch(this, epoch, number));
  }

  boolean hasViews() {
    return !seeds.everyNode()
        || scenario.perType()
        || scenario.has(Word.WALKS)
        || scenario.has(Word.FEATURES)
        || scenario.has(Word.EDGE_FEATURES);
  }

  boolean hasBlocks() {
    return hasViews() && (scenario.perType() || graph.edgeTypes.size() == 1);
  }

  boolean hasEdgeIds() {
    return scenario.has(Word.EDGE_IDS) || scenario.has(Word.EDGE_FEATURES);
  }
}
