package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.io.Serializable;
import java.util.Arrays;

/** The rule that chooses each hop's edges. It is immutable. */
public final class Sampler implements Serializable {
  private static final long serialVersionUID = 2;

  /** The fanout that takes every in-edge. */
  public static final int ALL = -1;

  private final int[] fanouts;
  private final boolean layerNeighbor;
  private final boolean layerDependency;
  private final int batchPeriod;
  private final boolean overlapGraphFetch;

  private Sampler(
      int[] fanouts,
      boolean layerNeighbor,
      boolean layerDependency,
      int batchPeriod,
      boolean overlapGraphFetch) {
    this.fanouts = fanouts;
    this.layerNeighbor = layerNeighbor;
    this.layerDependency = layerDependency;
    this.batchPeriod = batchPeriod;
    this.overlapGraphFetch = overlapGraphFetch;
  }

  /**
   * Uniform neighbour sampling without replacement. At each hop, every node reached so far draws up
   * to that hop's fanout of its in-edges. The first fanout is the hop from the seeds.
   */
  public static Sampler neighbor(int... fanouts) {
    return new Sampler(checked(fanouts), false, false, 1, false);
  }

  /**
   * Layer-neighbour sampling (LABOR-0; Balin and Catalyurek, NeurIPS 2023). Each node takes as many
   * in-edges as with {@link #neighbor}: those whose sources have the smallest random variates. All
   * nodes of a hop see the same variates, so they agree on sources and a batch has fewer nodes.
   */
  public static Sampler layerNeighbor(int... fanouts) {
    return new Sampler(checked(fanouts), true, false, 1, false);
  }

  private static int[] checked(int[] fanouts) {
    require(fanouts.length > 0, "give a fanout for at least one hop");
    for (int fanout : fanouts) {
      require(fanout >= ALL, "a fanout is 0 or more, or -1 for all neighbours, not %d", fanout);
    }
    return fanouts.clone();
  }

  /**
   * A copy of this layer-neighbour sampler in which all hops of a batch share their variates, which
   * leaves fewer nodes still.
   */
  public Sampler layerDependency() {
    requireLayerNeighbor("layer dependency");
    return new Sampler(fanouts, true, true, batchPeriod, overlapGraphFetch);
  }

  /**
   * A copy of this layer-neighbour sampler whose variates drift, and take {@code batches} batches
   * to be replaced. Consecutive batches then share more nodes, which helps caches. With 1, the
   * default, batches are independent.
   */
  public Sampler batchDependency(int batches) {
    requireLayerNeighbor("batch dependency");
    require(batches >= 1, "the batch dependency is 1 or more, not %d", batches);
    return new Sampler(fanouts, true, layerDependency, batches, overlapGraphFetch);
  }

  /**
   * A copy of this sampler that, on a pinned graph, samples two batches at once, so that one's
   * reads across the bus overlap the other's work. The batches are the same.
   */
  public Sampler overlapGraphFetch() {
    return new Sampler(fanouts, layerNeighbor, layerDependency, batchPeriod, true);
  }

  private void requireLayerNeighbor(String option) {
    require(layerNeighbor, "%s needs Sampler.layerNeighbor, not Sampler.neighbor", option);
  }

  public int[] fanouts() {
    return fanouts.clone();
  }

  public boolean isLayerNeighbor() {
    return layerNeighbor;
  }

  public boolean hasLayerDependency() {
    return layerDependency;
  }

  public boolean overlapsGraphFetch() {
    return overlapGraphFetch;
  }

  /** The value given to {@link #batchDependency}, or 1. */
  public int batchPeriod() {
    return batchPeriod;
  }

  @Override
  public String toString() {
    return (layerNeighbor ? "layerNeighbor" : "neighbor")
        + Arrays.toString(fanouts)
        + (layerDependency ? ", layer dependency" : "")
        + (batchPeriod > 1 ? ", batch dependency " + batchPeriod : "");
  }
}
