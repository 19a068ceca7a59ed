package io.graphfeed.loader.spark.internal.table.column;

import org.apache.spark.sql.catalyst.InternalRow;

/** Copies one column's value, at its cursor's place, to the heap. */
public interface CellWriter {
  void write(InternalRow row, int ordinal);
}
