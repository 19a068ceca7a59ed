package io.graphfeed.loader.spark.internal.table.column;

/** Moves over the rows of one partition. It starts before the first. */
public interface TableCursor {
  boolean next();
}
