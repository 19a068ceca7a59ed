package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.util.Internal;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.batch.ArrayCopy;
import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.seeds.SeedPlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sampled subgraph with its features and labels, in the loader's buffers.
 *
 * <p>Methods that take no type give the whole batch, with global node numbers: a type's offset plus
 * a row. With one node type, those are the rows.
 *
 * <p>It is valid until the next batch is taken, unless it is {@linkplain #retain retained}. After
 * that, it and its tensors throw rather than show another batch's data. Any thread may read it.
 */
public final class Minibatch {
  static final long DEFAULT_STREAM = 0;

  private final Pipeline pipeline;
  private final BatchRecipe recipe;
  private final Backend backend;
  private final BatchSlot slot;
  private @Nullable Map<Integer, Tensor> destinations;
  private volatile boolean valid = true;

  Minibatch(Pipeline pipeline, Backend backend, BatchRecipe recipe, BatchSlot slot) {
    this.pipeline = pipeline;
    this.recipe = recipe;
    this.backend = backend;
    this.slot = slot;
  }

  /**
   * The address of one of the arrays of {@link Loader#convertAhead}, or 0 if it was not made.
   *
   * @hidden
   */
  @Internal
  public synchronized long converted(int output) {
    return slot().converted(output);
  }

  public synchronized int epoch() {
    return slot().keys().epoch;
  }

  /** The batch's place in the whole epoch, whichever rank it belongs to. */
  public synchronized long number() {
    return slot().keys().number;
  }

  public int hops() {
    return recipe.hops();
  }

  public synchronized int seedCount() {
    return slot().keys().seedCount;
  }

  public int nodeCount() {
    return nodeCount(hops());
  }

  /** The nodes that are reached before a hop: the first of {@link #nodes()}. */
  public synchronized int nodeCount(int hop) {
    return slot().arrays().nodeCount(Objects.checkIndex(hop, hops() + 1));
  }

  /** The same for one node type: the first of {@link #nodes(String)}. */
  public synchronized int nodeCount(int hop, String type) {
    int all = (int) nodes(type).rows();
    if (hop == hops()) {
      return all;
    }
    return recipe.plan.splitsNodes
        ? (int)
            views()
                .count(
                    recipe.layout.nodeCount(
                        Objects.checkIndex(hop, hops()), recipe.plan.types.nodeType(type)))
        : nodeCount(hop);
  }

  /** The edges of all hops, or of the one edge list. */
  public synchronized long edgeCount() {
    return slot().arrays().count(BatchCountLayout.EDGES);
  }

  /** Shape (N) for nodes, and (N, 2) for the sources and destinations of edges. */
  public synchronized Tensor seeds() {
    return views().seeds(BatchArray.SEEDS, 0, seedCount());
  }

  /** The position in {@link #nodes()} of each of {@link #seeds()}. */
  public synchronized Tensor seedPositions() {
    return views().seeds(BatchArray.SEED_POSITIONS, 0, seedCount());
  }

  /** In temporal sampling. */
  public synchronized Tensor seedTimes() {
    return views().part(BatchArray.SEED_TIMES, 0, seedCount());
  }

  public boolean hasLabels() {
    return recipe.arrays.labels() != null;
  }

  /** A row per seed. */
  public synchronized Tensor labels() {
    return views().labels(0, seedCount());
  }

  public boolean hasNegatives() {
    return recipe.plan.seeds.negatives > 0;
  }

  /** Shape (N, K): the destinations that each seed's source is contrasted with. */
  public synchronized Tensor negatives() {
    return views().negatives(BatchArray.SEEDS, 0, seedCount());
  }

  public synchronized Tensor negativePositions() {
    return views().negatives(BatchArray.SEED_POSITIONS, 0, seedCount());
  }

  /**
   * All reached nodes in the order reached, the seeds first. Each is there once for each time, or
   * in disjoint sampling once for each subgraph.
   */
  public synchronized Tensor nodes() {
    return views().part(BatchArray.NODES, 0, nodeCount());
  }

  /** In temporal sampling, the time of the seed that each of {@link #nodes()} serves. */
  public synchronized Tensor nodeTimes() {
    return views().part(BatchArray.NODE_TIMES, 0, nodeCount());
  }

  /** In disjoint sampling, the place of the seed that each of {@link #nodes()} serves, as int32. */
  public synchronized Tensor batch() {
    return views().part(BatchArray.NODE_SEEDS, 0, nodeCount());
  }

  /**
   * Offsets into {@link #indices} for a hop, where hop 0 leaves the seeds. The hop's destinations
   * are the first {@code rows() - 1} of {@link #nodes()}.
   */
  public synchronized Tensor indptr(int hop) {
    return views().indptr(listOf(hop));
  }

  /**
   * The same for the one edge list of a bidirectional or induced {@link Subgraph}, whose
   * destinations are all of {@link #nodes()}. Such a batch has each method for edges without its
   * hop.
   */
  public synchronized Tensor indptr() {
    return views().indptr(onlyList());
  }

  /** The source of each of a hop's edges, as a position in {@link #nodes()}. */
  public synchronized Tensor indices(int hop) {
    return views().indices(listOf(hop));
  }

  public synchronized Tensor indices() {
    return views().indices(onlyList());
  }

  /** The destination of each, which makes COO. It is computed when first asked for. */
  public Tensor destinations(int hop) {
    return destinations(hop, indptr(hop), indices(hop));
  }

  public synchronized Tensor destinations() {
    return destinations(onlyList(), indptr(), indices());
  }

  /** The row of each of a hop's edges in the features of its type. */
  public synchronized Tensor edgeIds(int hop) {
    return views().ofEdges(BatchArray.EDGE_IDS, listOf(hop));
  }

  public synchronized Tensor edgeIds() {
    return views().ofEdges(BatchArray.EDGE_IDS, onlyList());
  }

  /** The place of each one's type in the dataset's edge types, as int32. */
  public synchronized Tensor edgeTypes(int hop) {
    return views().ofEdges(BatchArray.EDGE_TYPES, listOf(hop));
  }

  public synchronized Tensor edgeTypes() {
    return views().ofEdges(BatchArray.EDGE_TYPES, onlyList());
  }

  /** With {@link Sampler#randomWalks}, how often each edge's source was visited, as int32. */
  public synchronized Tensor visitCounts(int hop) {
    return views().ofEdges(BatchArray.VISIT_COUNTS, listOf(hop));
  }

  /** As {@code type/name} where there are several node types. */
  public List<String> featureNames() {
    return BatchTensors.featureNames(recipe, false);
  }

  /** A row per entry of {@link #nodes(String)} of the feature's type. */
  public synchronized Tensor feature(String name) {
    return views().feature(name, false, 0);
  }

  /** As {@code type/name} where there are several edge types. */
  public List<String> edgeFeatureNames() {
    return BatchTensors.featureNames(recipe, true);
  }

  /** A row per edge of the hop's {@link #block} of the feature's type. */
  public synchronized Tensor edgeFeature(int hop, String name) {
    return views().feature(name, true, listOf(hop));
  }

  public synchronized Tensor edgeFeature(String name) {
    return views().feature(name, true, onlyList());
  }

  /** The dataset's node types, in the order of their global numbers. */
  public List<String> nodeTypeNames() {
    return recipe.plan.types.nodeNames();
  }

  /** The dataset's edge types, which {@link #edgeTypes} gives places in. */
  public List<String> edgeTypeNames() {
    return recipe.plan.types.edgeNames();
  }

  /** The node types, or the edge types, that the loader's seeds have. */
  public List<String> seedTypes() {
    return recipe.plan.seeds.runs.stream().map(SeedPlan.Run::name).toList();
  }

  public synchronized SeedView seeds(String type) {
    requireViews(recipe.plan.byType);
    return new SeedView(views(), GraphTypes.placeOf("seed type", type, seedTypes()));
  }

  /** The rows, within their type, of those of {@link #nodes()} that have this type. */
  public synchronized Tensor nodes(String type) {
    requireViews(recipe.plan.byType);
    return views().ofNodeType(type, BatchArray.NODES, BatchArray.TYPED_NODES);
  }

  public synchronized Tensor nodeTimes(String type) {
    requireViews(recipe.plan.byType);
    return views().ofNodeType(type, BatchArray.NODE_TIMES, BatchArray.TYPED_NODE_TIMES);
  }

  /** {@link #batch()} for {@link #nodes(String)}. The places still count all the batch's seeds. */
  public synchronized Tensor batch(String type) {
    requireViews(recipe.plan.byType);
    return views().ofNodeType(type, BatchArray.NODE_SEEDS, BatchArray.TYPED_NODE_SEEDS);
  }

  /** The id that each of {@link #nodes()} had in the input. The first call reads the id map. */
  public synchronized List<String> originalIds() {
    return pipeline.ids.get(nodes().toLongArray(), 0);
  }

  /** The same for {@link #nodes(String)}. */
  public synchronized List<String> originalIds(String type) {
    return pipeline.ids.get(nodes(type).toLongArray(), dataset().nodeOffset(type));
  }

  /**
   * {@link #originalIds()} as integers. It throws for ids that are text: those of a column with a
   * string type, and all of a type's if one is no plain int64, as {@code 007} is not.
   */
  public synchronized long[] originalIntegerIds() {
    return pipeline.ids.ofNodes(nodes().toLongArray(), 0).integers();
  }

  /** The same for {@link #nodes(String)}. */
  public synchronized long[] originalIntegerIds(String type) {
    return pipeline.ids.ofNodes(nodes(type).toLongArray(), dataset().nodeOffset(type)).integers();
  }

  /** The value of its table's id column for each of {@link #edgeIds}, which must be present. */
  public synchronized List<String> originalEdgeIds(int hop) {
    return views().originalEdgeIds(pipeline.ids, listOf(hop)).texts();
  }

  public synchronized List<String> originalEdgeIds() {
    return views().originalEdgeIds(pipeline.ids, onlyList()).texts();
  }

  /** The same for the edges of a {@link #block}. */
  public synchronized List<String> originalEdgeIds(int hop, String edgeType) {
    return views().originalEdgeIds(pipeline.ids, listOf(hop), edgeType).texts();
  }

  public synchronized List<String> originalEdgeIds(String edgeType) {
    return views().originalEdgeIds(pipeline.ids, onlyList(), edgeType).texts();
  }

  /** {@link #originalEdgeIds(int)} as integers. It throws for ids that are text. */
  public synchronized long[] originalIntegerEdgeIds(int hop) {
    return views().originalEdgeIds(pipeline.ids, listOf(hop)).integers();
  }

  public synchronized long[] originalIntegerEdgeIds() {
    return views().originalEdgeIds(pipeline.ids, onlyList()).integers();
  }

  /** The same for the edges of a {@link #block}. */
  public synchronized long[] originalIntegerEdgeIds(int hop, String edgeType) {
    return views().originalEdgeIds(pipeline.ids, listOf(hop), edgeType).integers();
  }

  public synchronized long[] originalIntegerEdgeIds(String edgeType) {
    return views().originalEdgeIds(pipeline.ids, onlyList(), edgeType).integers();
  }

  /** A hop's edges of one type. Where there are several, the fanout must be per edge type. */
  public synchronized Block block(int hop, String edgeType) {
    return views().block(listOf(hop), edgeType);
  }

  public synchronized Block block(String edgeType) {
    return views().block(onlyList(), edgeType);
  }

  /** Every tensor that is not computed on demand, by the names in {@code docs/loading.md}. */
  public Map<String, Tensor> tensors() {
    return pipeline.names.of(this);
  }

  /**
   * A hash of the epoch, the number and every tensor. The sum over batches is the same however they
   * were shared out. On a GPU this copies the batch to the host.
   */
  public long checksum() {
    return BatchChecksum.of(this);
  }

  /** Keeps this batch valid until it is released, or throws at the loader's retain limit. */
  public Minibatch retain() {
    pipeline.retain(this);
    return this;
  }

  /** Gives the buffers back, once the work now queued on CUDA's default stream has run. */
  public void release() {
    release(DEFAULT_STREAM);
  }

  /**
   * Gives the buffers back, once the work now queued on a CUDA stream has run. It does not wait.
   * Call it before taking the next batch if your kernels read this one on a non-blocking stream.
   *
   * @param stream a {@code CUstream} handle in the GPU's primary context; ignored on the CPU
   */
  public void release(long stream) {
    pipeline.release(this, stream);
  }

  /**
   * For graphfeed's own modules.
   *
   * @hidden
   */
  @Internal
  public synchronized void export(List<ArrayCopy> copies, long stream) {
    slot().export(copies, stream);
  }

  static void requireViews(boolean present) {
    require(present, "this view by type needs a sampler with perEdgeType()");
  }

  /** {@code view} tells the CSCs apart: each edge list has a number, and after those each block. */
  synchronized Tensor destinations(int view, Tensor indptr, Tensor indices) {
    BatchTensors tensors = views();
    if (destinations == null) {
      destinations = new HashMap<>();
    }
    return destinations.computeIfAbsent(view, key -> tensors.destinations(view, indptr, indices));
  }

  /**
   * For graphfeed's own modules.
   *
   * @hidden
   */
  @Internal
  public GraphDataset dataset() {
    return recipe.dataset();
  }

  /** From an address on this batch's device. */
  synchronized void copyToHost(long from, long to, long bytes) {
    checkValid();
    backend.copyToHost(from, to, bytes);
  }

  private int listOf(int hop) {
    return views().listOf(hop);
  }

  private int onlyList() {
    return views().onlyList();
  }

  BatchTensors views() {
    checkValid();
    return new BatchTensors(this, backend, recipe, slot);
  }

  private BatchSlot slot() {
    checkValid();
    return slot;
  }

  synchronized <T> T whileValid(Supplier<T> view) {
    checkValid();
    return view.get();
  }

  void checkValid() {
    if (!valid) {
      throw new IllegalStateException(
          "this batch's buffers were given back; retain() keeps a batch past the next one,"
              + " until its loader closes");
    }
  }

  /** Waits for any read in progress, since those hold this batch's lock. */
  synchronized BatchSlot invalidate() {
    valid = false;
    return slot;
  }
}
