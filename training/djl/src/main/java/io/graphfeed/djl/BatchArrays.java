package io.graphfeed.djl;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import io.graphfeed.djl.internal.batch.BatchConverter;
import io.graphfeed.djl.internal.batch.MeanAggregator;
import io.graphfeed.loader.Minibatch;
import java.util.function.Function;

/**
 * A batch as DJL arrays, named as in {@link Minibatch#tensors}. The engine has no int16 and no
 * bfloat16, so those become int32 and float32.
 */
public final class BatchArrays {

  private BatchArrays() {}

  /** Copies that belong to the manager, and outlive the batch and its loader. */
  public static NDList copy(Minibatch batch, NDManager manager) {
    return BatchConverter.copy(batch, manager);
  }

  /**
   * Lends the batch's own memory to a function; a batch on a GPU is copied to the host.
   *
   * <p>Every array that this thread makes meanwhile is closed when the function returns, whatever
   * its manager, since it may be a view of the batch. So make parameters beforehand, and return
   * Java values. The function must not release the batch, take the next or close the loader.
   */
  public static <R> R borrow(Minibatch batch, Function<NDList, R> use) {
    return BatchConverter.borrow(batch, use);
  }

  /**
   * The sparse matrix that averages sampled neighbours. Multiplied with a row for each of {@code
   * nodeCount(hop + 1)} nodes, it gives a row for each of {@code nodeCount(hop)}, zero for a node
   * with no edge. A node that this hop did not sample from, as with {@code Expand.NEW}, has its
   * edges from the last hop that did.
   */
  public static NDArray neighborMean(Minibatch batch, int hop, NDManager manager) {
    return new MeanAggregator(batch).mean(hop, manager);
  }
}
