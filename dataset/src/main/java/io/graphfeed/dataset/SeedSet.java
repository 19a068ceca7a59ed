package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.Manifest;
import java.util.Optional;
import java.util.function.Function;

/** The seed nodes or edges of one split and type, with their labels and times row for row. */
public final class SeedSet {
  private final String type;
  private final StoredArray seeds;
  private final Optional<StoredArray> labels;
  private final Optional<StoredArray> times;
  private final Optional<StoredArray> negatives;

  SeedSet(Manifest.SeedSet entry, Function<Manifest.Array, StoredArray> arrays) {
    this.type = entry.type();
    this.seeds = arrays.apply(entry.seeds());
    this.labels = Optional.ofNullable(entry.labels()).map(arrays);
    this.times = Optional.ofNullable(entry.times()).map(arrays);
    this.negatives = Optional.ofNullable(entry.negatives()).map(arrays);
  }

  /** A node type, or an edge type if the seeds are pairs. */
  public String type() {
    return type;
  }

  /**
   * Rows within their node types, which may repeat: shape (N,) for nodes, (N, 2) for sources and
   * destinations.
   */
  public StoredArray seeds() {
    return seeds;
  }

  public Optional<StoredArray> labels() {
    return labels;
  }

  public Optional<StoredArray> times() {
    return times;
  }

  /** For pairs whose table gave them, each one's false destinations: (N, K) rows of that type. */
  public Optional<StoredArray> negatives() {
    return negatives;
  }
}
