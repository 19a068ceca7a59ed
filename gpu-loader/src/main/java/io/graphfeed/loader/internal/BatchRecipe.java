package io.graphfeed.loader.internal;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.SeedSet;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.Sampler;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The arrays and options that, with a {@link Ticket}, decide what is in a batch. */
public final class BatchRecipe {
  /** The most nodes in a batch, and edges in a hop, so that positions are int32 with room. */
  public static final int MAX_COUNT = 1 << 30;

  /** The most in-edges of one node that LABOR ranks. */
  public static final int MAX_LAYER_DEGREE = Integer.MAX_VALUE;

  private final GraphDataset dataset;
  private final @Nullable SeedSet seedSet;
  private final boolean shuffled;
  private final int batchSize;
  private final Sampler sampler;
  private final int[] fanouts;
  private final List<String> featureNames;
  private final List<StoredArray> features;

  /** With no seed set, every node is a seed. */
  public BatchRecipe(
      GraphDataset dataset,
      @Nullable SeedSet seedSet,
      boolean shuffled,
      int batchSize,
      Sampler sampler,
      Map<String, StoredArray> features) {
    require(
        !sampler.isLayerNeighbor() || dataset.maxInDegree() <= MAX_LAYER_DEGREE,
        "layer-neighbour sampling reads every in-edge of a node, up to %d, and one node has %d;"
            + " use uniform neighbour sampling",
        MAX_LAYER_DEGREE,
        dataset.maxInDegree());
    this.dataset = dataset;
    this.seedSet = seedSet;
    this.shuffled = shuffled;
    this.batchSize = batchSize;
    this.sampler = sampler;
    this.fanouts = sampler.fanouts();
    this.featureNames = List.copyOf(features.keySet());
    this.features = List.copyOf(features.values());
  }

  public static int checkedCount(long count, String what) {
    if (count > MAX_COUNT) {
      throw new GraphFeedException(
          "a batch would have %d %s, and the limit is %d; lower the batch size or the fanout"
              .formatted(count, what, MAX_COUNT));
    }
    return (int) count;
  }

  public GraphDataset dataset() {
    return dataset;
  }

  public DType idType() {
    return dataset.indices().dtype();
  }

  public @Nullable StoredArray seeds() {
    return seedSet == null ? null : seedSet.seeds();
  }

  public @Nullable StoredArray labels() {
    return seedSet == null ? null : seedSet.labels().orElse(null);
  }

  /** The number of seeds in an epoch. */
  public long itemCount() {
    return seedSet == null ? dataset.nodeCount() : seedSet.seeds().rows();
  }

  public boolean shuffled() {
    return shuffled;
  }

  public int batchSize() {
    return batchSize;
  }

  /** The most seeds that a batch has. */
  public int maxSeeds() {
    return (int) Math.min(batchSize, itemCount());
  }

  public Sampler sampler() {
    return sampler;
  }

  /** What stands for a hop in the key of LABOR's variates. */
  public int variateLayer(int hop) {
    return sampler.hasLayerDependency() ? 0 : hop;
  }

  public int hops() {
    return fanouts.length;
  }

  /** The most in-edges that a node takes at a hop. */
  public long fanout(int hop) {
    return fanouts[hop] < 0 ? dataset.maxInDegree() : Math.min(fanouts[hop], dataset.maxInDegree());
  }

  /** Whether a hop needs LABOR's variates. If it takes no edge or all, samplers do not differ. */
  public boolean ranksSources(int hop) {
    return sampler.isLayerNeighbor() && fanout(hop) > 0 && fanout(hop) < dataset.maxInDegree();
  }

  public List<String> featureNames() {
    return featureNames;
  }

  public List<StoredArray> features() {
    return features;
  }
}
