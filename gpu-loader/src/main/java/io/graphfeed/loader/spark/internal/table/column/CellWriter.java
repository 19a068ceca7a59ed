package io.graphfeed.loader.spark.internal.table.column;

import org.apache.spark.sql.catalyst.InternalRow;

/** Writes one column's value in the cursor's current row to Spark's row. */
public interface CellWriter {
  void write(InternalRow row, int ordinal);
}
