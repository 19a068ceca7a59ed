package io.graphfeed.loader.spark.internal.table.column;

import org.apache.spark.sql.connector.read.InputPartition;

/** One of a table's partitions. */
public record TablePartition(int index, int count) implements InputPartition {
  /** Its first, of this many things in equal runs. */
  public long start(long things) {
    return boundary(index, things);
  }

  public long end(long things) {
    return boundary(index + 1L, things);
  }

  private long boundary(long part, long things) {
    return part * (things / count) + Math.min(part, things % count);
  }
}
