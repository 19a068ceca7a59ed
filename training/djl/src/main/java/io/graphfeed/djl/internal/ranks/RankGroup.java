package io.graphfeed.djl.internal.ranks;

import java.io.Serializable;
import java.util.List;

/** The ranks of a training run, each with a worker of type {@code W}, which are called together. */
public interface RankGroup<W> extends AutoCloseable {
  /**
   * Work for every rank. Its result must depend only on the call and the rank's number, because a
   * rank that replaces a lost one gets the same call again.
   */
  interface Call<W, R extends Serializable> extends Serializable {
    R on(W worker);
  }

  /** Makes a rank's worker, on the thread that will call and close it. */
  interface WorkerFactory<W> extends Serializable {
    W create(RankContext context);
  }

  /** Runs the call on every rank, and returns the results by rank. */
  <R extends Serializable> List<R> callAll(Call<W, R> call);

  @Override
  void close();
}
