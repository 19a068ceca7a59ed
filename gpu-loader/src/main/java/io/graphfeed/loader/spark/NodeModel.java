package io.graphfeed.loader.spark;

import io.graphfeed.loader.Loader;
import io.graphfeed.loader.Minibatch;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.Row;

/** Computes results for seeds, in {@link SparkLoader#infer}. Each task has its own copy. */
@FunctionalInterface
public interface NodeModel extends Serializable {
  /** Called for each share, before its first batch. */
  default void open(Loader loader) throws Exception {}

  /** A row for each of {@link Minibatch#seeds()}, in that order. */
  List<Row> predict(Minibatch batch) throws Exception;

  /** Called after a share's last batch, or when its task ends before that. */
  default void close() {}
}
