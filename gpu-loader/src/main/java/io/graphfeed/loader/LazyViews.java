package io.graphfeed.loader;

import io.graphfeed.dataset.DType;
import io.graphfeed.loader.internal.ids.OriginalIds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Computes a batch's edge destinations and original ids on demand, under the batch's lock. */
final class LazyViews {
  private final BatchTensors tensors;
  private final OriginalIds ids;
  private final Map<Integer, Tensor> destinations = new HashMap<>();

  LazyViews(BatchTensors tensors, OriginalIds ids) {
    this.tensors = tensors;
    this.ids = ids;
  }

  /** {@code view} tells the CSCs apart: each hop has a number, and after those each block. */
  Tensor destinations(int view, Tensor indptr, Tensor indices) {
    int edges = (int) indices.rows();
    int nodes = (int) indptr.rows() - 1;
    return destinations.computeIfAbsent(
        view,
        absent ->
            tensors.at(
                tensors.arrays().destinations(view, indptr.address(), nodes, edges),
                DType.INT32,
                edges));
  }

  /** {@code firstNode} is the global number of row 0. */
  List<String> originalIds(Tensor rows, long firstNode) {
    return ids.get(rows.toLongArray(), firstNode);
  }
}
