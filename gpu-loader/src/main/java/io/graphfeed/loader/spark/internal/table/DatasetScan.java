package io.graphfeed.loader.spark.internal.table;

import io.graphfeed.loader.spark.internal.DatasetRef;
import io.graphfeed.loader.spark.internal.table.column.TableColumn;
import io.graphfeed.loader.spark.internal.table.column.TableContent;
import io.graphfeed.loader.spark.internal.table.column.TablePartition;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/** Spark's scan of some columns of a table, with its partitions and statistics. */
final class DatasetScan implements Batch, SupportsReportStatistics {
  private final TablePlan plan;
  private final StructType schema;
  private final long rowBytes;

  private record Size(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

  private record Readers(DatasetRef dataset, TableContent<?> content, StructType schema)
      implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      return CursorReader.open(dataset, content, schema, (TablePartition) partition);
    }
  }

  DatasetScan(TablePlan plan, StructType schema) {
    this.plan = plan;
    this.schema = schema;
    // Spark counts 8 bytes for a row itself.
    rowBytes =
        8 + Arrays.stream(schema.fields()).map(plan::column).mapToLong(TableColumn::bytes).sum();
  }

  @Override
  public StructType readSchema() {
    return schema;
  }

  @Override
  public String description() {
    return "%s %s of %s".formatted(GraphFeedSource.NAME, plan.table(), plan.dataset());
  }

  @Override
  public Statistics estimateStatistics() {
    return new Size(
        plan.content().hasEvenRows()
            ? OptionalLong.of(plan.rowCount() * rowBytes)
            : OptionalLong.empty(),
        OptionalLong.of(plan.rowCount()));
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    int count = plan.rowCount() == 0 ? 0 : plan.content().partitions(plan.partitioning(), rowBytes);
    return IntStream.range(0, count)
        .mapToObj(index -> new TablePartition(index, count))
        .toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return schema.fields().length == 0
        ? new EmptyRows(plan.rowCount())
        : new Readers(plan.dataset(), plan.content(), schema);
  }
}
