package io.graphfeed.loader;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.internal.Backend;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.SampledArrays;
import io.graphfeed.loader.internal.Slot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A sampled subgraph with its features and labels, in the loader's buffers.
 *
 * <p>It is valid until the next batch is taken, unless it is {@linkplain #retain retained}. After
 * that, it and its tensors throw rather than show another batch's data. Any thread may read it.
 */
public final class Minibatch {
  static final long DEFAULT_STREAM = 0;

  private final Pipeline pipeline;
  private final Backend backend;
  private final BatchRecipe recipe;
  private final Slot slot;
  private volatile boolean valid = true;

  Minibatch(Pipeline pipeline, Backend backend, BatchRecipe recipe, Slot slot) {
    this.pipeline = pipeline;
    this.backend = backend;
    this.recipe = recipe;
    this.slot = slot;
  }

  public synchronized int epoch() {
    return slot().ticket().epoch;
  }

  /** The batch's place in the whole epoch, whichever share it belongs to. */
  public synchronized long number() {
    return slot().ticket().number;
  }

  public int hops() {
    return recipe.hops();
  }

  public synchronized int seedCount() {
    return slot().ticket().seedCount;
  }

  public synchronized int nodeCount() {
    return arrays().nodeCount(hops());
  }

  /** The sampled edges of all hops. */
  public synchronized long edgeCount() {
    long edges = 0;
    for (int hop = 0; hop < hops(); hop++) {
      edges += arrays().edgeCount(hop);
    }
    return edges;
  }

  /** The seeds' rows in the dataset. */
  public synchronized Tensor seeds() {
    return tensor(arrays().seeds(), recipe.idType(), seedCount());
  }

  /** Each seed's position in {@link #nodes}. */
  public synchronized Tensor seedPositions() {
    return tensor(arrays().seedPositions(), DType.INT32, seedCount());
  }

  public boolean hasLabels() {
    return recipe.labels() != null;
  }

  /** A row per seed. */
  public synchronized Tensor labels() {
    StoredArray labels = recipe.labels();
    if (labels == null) {
      throw new InvalidOptionException("these seeds have no labels");
    }
    return rowsOf(labels, arrays().labels(), seedCount());
  }

  /** The dataset rows of all reached nodes, each once, in the order reached: the seeds first. */
  public synchronized Tensor nodes() {
    return tensor(arrays().nodes(), recipe.idType(), nodeCount());
  }

  /**
   * Offsets into {@link #indices} for a hop, where hop 0 leaves the seeds. The hop's destinations
   * are the first {@code rows() - 1} of {@link #nodes}.
   */
  public synchronized Tensor indptr(int hop) {
    Objects.checkIndex(hop, hops());
    return tensor(arrays().indptr(hop), DType.INT32, arrays().nodeCount(hop) + 1L);
  }

  /** The source of each of a hop's edges, as a position in {@link #nodes}. */
  public synchronized Tensor indices(int hop) {
    Objects.checkIndex(hop, hops());
    return tensor(arrays().indices(hop), DType.INT32, arrays().edgeCount(hop));
  }

  public List<String> featureNames() {
    return recipe.featureNames();
  }

  /** A row per entry of {@link #nodes}. */
  public synchronized Tensor feature(String name) {
    int index = featureNames().indexOf(name);
    if (index < 0) {
      throw new InvalidOptionException(
          "the loader fetches %s, not '%s'".formatted(featureNames(), name));
    }
    return rowsOf(recipe.features().get(index), slot().feature(index), nodeCount());
  }

  /**
   * Every tensor by name: {@code seeds}, {@code labels}, {@code nodes}, {@code seed_positions},
   * {@code indptr_H}, {@code indices_H} and the features. A feature whose name is taken gets {@code
   * feature_} in front.
   */
  public Map<String, Tensor> tensors() {
    Map<String, Tensor> all = new LinkedHashMap<>();
    all.put("seeds", seeds());
    if (hasLabels()) {
      all.put("labels", labels());
    }
    all.put("nodes", nodes());
    all.put("seed_positions", seedPositions());
    for (int hop = 0; hop < hops(); hop++) {
      all.put("indptr_" + hop, indptr(hop));
      all.put("indices_" + hop, indices(hop));
    }
    for (String name : featureNames()) {
      String key = name;
      while (all.containsKey(key)) {
        key = "feature_" + key;
      }
      all.put(key, feature(name));
    }
    return all;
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

  private Tensor rowsOf(StoredArray source, long address, long rows) {
    long[] shape = source.shape();
    shape[0] = rows;
    return tensor(address, source.dtype(), shape);
  }

  private Tensor tensor(long address, DType dtype, long... shape) {
    return new Tensor(this, backend, address, dtype, shape);
  }

  private SampledArrays arrays() {
    return slot().arrays();
  }

  private Slot slot() {
    checkValid();
    return slot;
  }

  void checkValid() {
    if (!valid) {
      throw new IllegalStateException(
          "this batch's buffers were given back; retain() keeps a batch past the next one,"
              + " until its loader closes");
    }
  }

  /** Waits for any read in progress, since those hold this batch's lock. */
  synchronized Slot invalidate() {
    valid = false;
    return slot;
  }
}
