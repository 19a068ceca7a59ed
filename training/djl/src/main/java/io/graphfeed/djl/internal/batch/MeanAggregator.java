package io.graphfeed.djl.internal.batch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import io.graphfeed.djl.internal.engine.TorchOps;
import io.graphfeed.loader.Minibatch;
import java.util.Arrays;

/**
 * Builds the sparse matrices that average each node's sampled neighbours. A product with one needs
 * no row of features for each edge.
 */
public final class MeanAggregator {
  private final Minibatch batch;
  private final long[][] offsets;
  private final long[][] sources;

  public MeanAggregator(Minibatch batch) {
    this.batch = batch;
    offsets = new long[batch.hops()][];
    sources = new long[batch.hops()][];
    Arrays.setAll(offsets, hop -> batch.indptr(hop).toLongArray());
    Arrays.setAll(sources, hop -> batch.indices(hop).toLongArray());
  }

  /** A row for each of {@code nodeCount(hop)} nodes, and a column for each of the next hop's. */
  public NDArray mean(int hop, NDManager manager) {
    int nodes = batch.nodeCount(hop);
    int edges = 0;
    for (int node = 0; node < nodes; node++) {
      edges += degree(lastSampled(hop, node), node);
    }
    long[] coordinates = new long[Math.multiplyExact(2, edges)];
    float[] weights = new float[edges];
    for (int node = 0, first = 0; node < nodes; node++) {
      int from = lastSampled(hop, node);
      int degree = degree(from, node);
      Arrays.fill(coordinates, first, first + degree, node);
      System.arraycopy(
          sources[from], (int) offsets[from][node], coordinates, edges + first, degree);
      Arrays.fill(weights, first, first + degree, 1f / degree);
      first += degree;
    }
    try (NDArray at = TorchOps.of(manager, coordinates, 2, edges);
        NDArray values = TorchOps.of(manager, weights, edges)) {
      return TorchOps.sparse(at, values, new Shape(nodes, batch.nodeCount(hop + 1)));
    }
  }

  /** The last hop up to this one that gave the node edges, since with Expand.NEW only one does. */
  private int lastSampled(int hop, int node) {
    int last = hop;
    while (last > 0 && degree(last, node) == 0 && node + 1 < offsets[last - 1].length) {
      last--;
    }
    return last;
  }

  private int degree(int hop, int node) {
    return (int) (offsets[hop][node + 1] - offsets[hop][node]);
  }
}
