package io.graphfeed.loader.spark.internal.table.column;

import org.apache.spark.sql.connector.read.InputPartition;

/** One of a table's partitions, which hold equal ranges of its rows. */
public record TablePartition(int index, int count) implements InputPartition {
  /** Its first row, in a table of this many. */
  public long start(long rows) {
    return boundary(index, rows);
  }

  public long end(long rows) {
    return boundary(index + 1L, rows);
  }

  private long boundary(long part, long rows) {
    return part * (rows / count) + Math.min(part, rows % count);
  }
}
