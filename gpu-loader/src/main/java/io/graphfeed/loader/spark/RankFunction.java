package io.graphfeed.loader.spark;

import java.io.Serializable;

/**
 * The training code that each rank of {@link SparkLoader#train} runs, for any number of epochs. Its
 * result is {@link Serializable} too.
 */
@FunctionalInterface
public interface RankFunction<R> extends Serializable {
  R apply(Rank rank) throws Exception;
}
