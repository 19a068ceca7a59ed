package io.graphfeed.loader.spark.internal.table.column;

/** Iterates over the rows of one partition. It starts before the first. */
public interface TableCursor {
  boolean next();
}
