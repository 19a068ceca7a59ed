package io.graphfeed.preprocess.internal.tasks;

import io.graphfeed.preprocess.internal.context.JobContext;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Hands stored blocks to Spark SQL, whose sorts and joins spill however often a node repeats. */
final class Frames {
  /** Loads a block's rows, on an executor. */
  interface Loader<B> extends Serializable {
    Stream<Row> rows(B block);
  }

  private Frames() {}

  static <B> Dataset<Row> of(JobContext run, String schema, List<B> blocks, Loader<B> loader) {
    return run.spark()
        .createDataFrame(
            run.sharedTasks(blocks).flatMap(block -> loader.rows(block).iterator()),
            StructType.fromDDL(schema));
  }

  /** How many tasks should share so many rows. */
  static int partitions(JobContext run, long rows) {
    return Math.toIntExact(1 + rows / run.workspace().taskRows());
  }

  /** Null after the last. */
  static @Nullable InternalRow next(Iterator<InternalRow> rows) {
    return rows.hasNext() ? rows.next() : null;
  }
}
