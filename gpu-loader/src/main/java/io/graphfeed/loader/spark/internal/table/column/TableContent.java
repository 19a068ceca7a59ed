package io.graphfeed.loader.spark.internal.table.column;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.util.Scope;
import java.io.Serializable;
import java.util.List;

/** The columns and rows of one kind of table. It is serialised and sent to executors. */
public interface TableContent<C extends TableCursor> extends Serializable {
  /** It reads no array. */
  List<TableColumn<C>> columns(GraphDataset data);

  long rowCount(GraphDataset data);

  /** Whether {@link TableColumn#bytes} is known, so that Spark may broadcast a small table. */
  default boolean hasEvenRows() {
    return true;
  }

  int partitions(Partitioning rule, long rowBytes);

  /** On the task's thread. {@code owner} closes what the cursor opens. */
  C open(GraphDataset data, TablePartition partition, Scope owner);
}
