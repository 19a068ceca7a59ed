package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.loader.internal.sample.SamplingMethod;
import io.graphfeed.loader.internal.sample.neighbor.NeighborSampling;
import io.graphfeed.loader.internal.sample.ranked.RankedSampling;
import io.graphfeed.loader.internal.sample.walk.RandomWalkSampling;
import io.graphfeed.loader.internal.settings.SamplerOptions;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rule that chooses each hop's edges. It is immutable: each option returns a copy. */
public final class Sampler implements Serializable {
  private static final long serialVersionUID = 4;

  /** The fanout that takes every in-edge. */
  public static final int ALL = -1;

  private final SamplingMethod method;
  private final SamplerOptions options;

  private Sampler(SamplingMethod method, SamplerOptions options) {
    this.method = method;
    require(
        !options.mostRecent || !isLayerNeighbor(),
        "the most recent edges are not drawn at random, so they exclude LABOR");
    require(
        !options.ignoresTime || !options.temporal, "a temporal sampler cannot also ignore time");
    require(
        !options.disjoint || options.subgraph != Subgraph.INDUCED,
        "an induced subgraph joins the nodes of all seeds, so it cannot be disjoint");
    this.options = options;
  }

  /**
   * Uniform neighbour sampling without replacement. At each hop, every node reached so far draws up
   * to that hop's fanout of its in-edges. The first fanout is the hop from the seeds.
   */
  public static Sampler neighbor(int... fanouts) {
    return of(NeighborSampling.UNIFORM, fanouts);
  }

  /**
   * Layer-neighbour sampling (LABOR-0; Balin and Catalyurek, NeurIPS 2023). Each node takes as many
   * in-edges as with {@link #neighbor}: those whose sources have the smallest random variates. All
   * nodes of a hop see the same variates, so they agree on sources and a batch has fewer nodes.
   */
  public static Sampler layerNeighbor(int... fanouts) {
    return of(RankedSampling.BY_SOURCE, fanouts);
  }

  /**
   * Random-walk neighbourhoods, as in PinSAGE. At each hop, every node reached so far starts {@code
   * walks} walks of {@code length} steps along in-edges. Its neighbours are the other nodes that
   * they visit most, up to the fanout, and {@link Minibatch#visitCounts} says how often.
   *
   * <p>{@code walks * length} is at most 2,048. Walks keep to each seed's past and avoid excluded
   * edges. They cannot be combined with replacement, weights, masks, the most recent edges, fanouts
   * for several edge types, edge ids, edge features or another {@link #subgraph}.
   */
  public static Sampler randomWalks(int walks, int length, int... fanouts) {
    return of(new RandomWalkSampling(walks, length), fanouts);
  }

  static Sampler of(SamplingMethod method, int... fanouts) {
    return new Sampler(method, new SamplerOptions()).with(copy -> copy.fanouts = checked(fanouts));
  }

  /** One hop with every in-edge of the seeds. */
  public static Sampler inSubgraph() {
    return neighbor(ALL);
  }

  private static int[] checked(int[] fanouts) {
    require(fanouts.length > 0, "give a fanout for at least one hop");
    for (int fanout : fanouts) {
      require(fanout >= ALL, "a fanout is 0 or more, or -1 for all neighbours, not %d", fanout);
    }
    return fanouts.clone();
  }

  private Sampler with(Consumer<SamplerOptions> change) {
    SamplerOptions copy = options.copy();
    change.accept(copy);
    return new Sampler(method, copy);
  }

  /** Default: {@link Expand#ALL}. */
  public Sampler expand(Expand rule) {
    return with(copy -> copy.expand = rule);
  }

  /**
   * Gives each seed a subgraph of its own, so a node that two seeds reach is listed twice, and so
   * is a repeated seed. Each end of a seed edge has its own too, as does each negative. {@link
   * Minibatch#batch()} says which seed each node serves.
   */
  public Sampler disjoint() {
    return with(copy -> copy.disjoint = true);
  }

  /** Default: {@link Subgraph#DIRECTIONAL}. An induced one cannot be disjoint or temporal. */
  public Sampler subgraph(Subgraph edges) {
    return with(copy -> copy.subgraph = edges);
  }

  /** A node that has any edge to choose from draws exactly the fanout, and may repeat an edge. */
  public Sampler withReplacement() {
    return with(copy -> copy.replace = true);
  }

  /** Draws edges in proportion to the dataset's weights, and never one of weight 0. */
  public Sampler weighted() {
    return weighing(null, false);
  }

  /** Draws edges in proportion to an edge feature of one column. Types that lack it weigh 1. */
  public Sampler weighted(String edgeFeature) {
    return weighing(edgeFeature, false);
  }

  /** Draws uniformly among the edges where this feature is not 0, or whose type lacks it. */
  public Sampler masked(String edgeFeature) {
    return weighing(edgeFeature, true);
  }

  private Sampler weighing(@Nullable String feature, boolean mask) {
    require(!options.weighted, "a sampler takes one weight or mask");
    SamplingMethod ranked = method == NeighborSampling.UNIFORM ? RankedSampling.BY_EDGE : method;
    return new Sampler(ranked, options)
        .with(
            copy -> {
              copy.weighted = true;
              copy.weightFeature = feature;
              copy.masked = mask;
            });
  }

  /** The fanouts count for each edge type, not for all together, and batches have blocks. */
  public Sampler perEdgeType() {
    return with(copy -> copy.perEdgeType = true);
  }

  /** As {@link #perEdgeType}, with other fanouts for one type. */
  public Sampler fanout(String edgeType, int... fanouts) {
    require(
        fanouts.length == options.fanouts.length,
        "'%s' needs a fanout for each of the %d hops, not %d",
        edgeType,
        options.fanouts.length,
        fanouts.length);
    Map<String, int[]> byType = new TreeMap<>(options.fanoutsByType);
    byType.put(edgeType, checked(fanouts));
    return perEdgeType().with(copy -> copy.fanoutsByType = byType);
  }

  /**
   * Takes only edges and nodes from the seed's past, at every hop. A node reached at two times is
   * listed twice. Fanouts count for each edge type. This is the default where the task is split by
   * time, or the seeds are given times.
   */
  public Sampler temporal() {
    return with(copy -> copy.temporal = true);
  }

  /** Lets the seeds of a task that has times see their future. Held-out edges stay hidden. */
  public Sampler ignoringTime() {
    return with(copy -> copy.ignoresTime = true);
  }

  /**
   * As {@link #temporal}, stating whether a seed sees what has its own time. By default a node
   * does, and an edge does not.
   */
  public Sampler equalTimes(boolean seen) {
    return temporal().with(copy -> copy.seesEqualTimes = seen);
  }

  /**
   * As {@link #temporal}, taking the latest edges, or with replacement drawing among those. Types
   * with no times are drawn at random.
   */
  public Sampler mostRecent() {
    return temporal().with(copy -> copy.mostRecent = true);
  }

  /** As {@link #temporal}, looking back at most this far, in the unit of the dataset's times. */
  public Sampler window(long length) {
    require(length >= 1, "the window is 1 or more, not %d", length);
    return window(length, null);
  }

  /** As {@link #window(long)}, for a dataset that knows the unit of its times. */
  public Sampler window(Duration length) {
    require(length.compareTo(Duration.ZERO) > 0, "the window is longer than 0, not %s", length);
    return window(0, length);
  }

  private Sampler window(long length, @Nullable Duration duration) {
    return temporal()
        .with(
            copy -> {
              copy.window = length;
              copy.windowDuration = duration;
            });
  }

  /** For LABOR: all hops of a batch share their variates, which leaves fewer nodes still. */
  public Sampler layerDependency() {
    requireLayerNeighbor("layer dependency");
    return with(copy -> copy.layerDependency = true);
  }

  /**
   * For LABOR: the variates drift, and take {@code batches} batches to be replaced. Consecutive
   * batches then share more nodes, which helps caches. With 1, the default, they are independent.
   */
  public Sampler batchDependency(int batches) {
    requireLayerNeighbor("batch dependency");
    require(batches >= 1, "the batch dependency is 1 or more, not %d", batches);
    return with(copy -> copy.batchPeriod = batches);
  }

  /**
   * On a pinned graph, samples two batches at once, so that one's reads across the bus overlap the
   * other's work. The batches are the same.
   */
  public Sampler overlapGraphFetch() {
    return with(copy -> copy.overlapGraphFetch = true);
  }

  private void requireLayerNeighbor(String option) {
    require(isLayerNeighbor(), "%s needs Sampler.layerNeighbor, not Sampler.%s", option, method);
  }

  SamplingMethod method() {
    return method;
  }

  SamplerOptions options() {
    return options;
  }

  public int[] fanouts() {
    return options.fanouts.clone();
  }

  public boolean isLayerNeighbor() {
    return method == RankedSampling.BY_SOURCE;
  }

  /** Whether it was made temporal. The seeds can also make a loader so. */
  public boolean isTemporal() {
    return options.temporal;
  }

  @Override
  public String toString() {
    return method.toString() + options;
  }
}
