package io.graphfeed.loader.spark.internal.table;

import io.graphfeed.loader.spark.internal.table.column.TablePartition;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;

/** Gives empty rows to a query that needs no column, such as a count, and reads no file. */
record EmptyRows(long count) implements PartitionReaderFactory {
  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    TablePartition part = (TablePartition) partition;
    InternalRow row = new GenericInternalRow(0);
    return new PartitionReader<>() {
      private long left = part.end(count) - part.start(count);

      @Override
      public boolean next() {
        return left-- > 0;
      }

      @Override
      public InternalRow get() {
        return row;
      }

      @Override
      public void close() {}
    };
  }
}
