package io.graphfeed.loader.spark.internal.table;

import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.types.StructType;

/**
 * Learns from Spark which columns a query needs. It accepts no pushed counts, since Spark would
 * pass {@code count(DISTINCT 1)} as {@code count(*)}.
 */
final class ColumnPruning implements SupportsPushDownRequiredColumns {
  private final TablePlan plan;
  private StructType columns;

  ColumnPruning(TablePlan plan, StructType columns) {
    this.plan = plan;
    this.columns = columns;
  }

  @Override
  public void pruneColumns(StructType needed) {
    columns = needed;
  }

  @Override
  public Scan build() {
    return new DatasetScan(plan, columns);
  }
}
