package io.graphfeed.loader.spark.internal.table;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.loader.spark.SparkDatasets;
import io.graphfeed.loader.spark.internal.DatasetRef;
import io.graphfeed.loader.spark.internal.RapidsMemoryCheck;
import io.graphfeed.loader.spark.internal.table.column.Partitioning;
import io.graphfeed.loader.spark.internal.table.column.TableColumn;
import io.graphfeed.loader.spark.internal.table.column.TableContent;
import io.graphfeed.loader.spark.internal.table.content.BatchesTable;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A table's columns and size, which the driver works out while it has the dataset open. */
record TablePlan(
    String table,
    DatasetRef dataset,
    TableContent<?> content,
    Map<String, TableColumn<?>> columns,
    long rowCount,
    Partitioning partitioning) {

  static TablePlan of(TableOptions options) {
    SparkSession spark = SparkSession.active();
    int slots = spark.sparkContext().defaultParallelism();
    try (GraphDataset data = SparkDatasets.open(spark, options.path(), options.run())) {
      TableContent<?> content = options.content(data, slots);
      if (content instanceof BatchesTable batches) {
        RapidsMemoryCheck.check(spark.sparkContext().getConf(), batches.request().options());
      }
      return new TablePlan(
          options.table(),
          DatasetRef.of(spark, data),
          content,
          new LinkedHashMap<>(TableColumn.byName(content.columns(data))),
          content.rowCount(data),
          new Partitioning(slots, SQLConf.get().filesMaxPartitionBytes()));
    }
  }

  StructType schema() {
    return new StructType(
        columns.entrySet().stream()
            .map(column -> column.getValue().field(column.getKey()))
            .toArray(StructField[]::new));
  }

  /**
   * Throws unless the table has such a column, as it may not if the schema is older or a user's.
   */
  TableColumn<?> column(StructField wanted) {
    TableColumn<?> column = columns.get(wanted.name());
    String type = wanted.dataType().catalogString();
    if (column == null || !column.type().catalogString().equals(type)) {
      throw new InvalidOptionException(
          "the %s table of %s has no column '%s' of type %s, but %s; define it again, with no schema"
              .formatted(table, dataset.location(), wanted.name(), type, schema().catalogString()));
    }
    // Spark would not look for nulls, and would take an earlier row's value for each.
    InvalidOptionException.require(
        wanted.nullable() || !column.nullable(),
        "the column '%s' of the %s table may be null; define it without NOT NULL",
        wanted.name(),
        table);
    return column;
  }
}
