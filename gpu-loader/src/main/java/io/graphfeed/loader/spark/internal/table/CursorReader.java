package io.graphfeed.loader.spark.internal.table;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.spark.internal.DatasetRef;
import io.graphfeed.loader.spark.internal.table.column.CellWriter;
import io.graphfeed.loader.spark.internal.table.column.TableColumn;
import io.graphfeed.loader.spark.internal.table.column.TableContent;
import io.graphfeed.loader.spark.internal.table.column.TableCursor;
import io.graphfeed.loader.spark.internal.table.column.TablePartition;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.types.StructType;

/**
 * Fills Spark's row from a cursor. Spark closes it when its task ends in any way, and may do so
 * while the thread that feeds a Python worker is reading.
 */
final class CursorReader implements PartitionReader<InternalRow> {
  private final TableCursor cursor;
  private final CellWriter[] cells;
  private final InternalRow row;
  private final Scope scope;
  private boolean closed;

  private CursorReader(TableCursor cursor, CellWriter[] cells, InternalRow row, Scope scope) {
    this.cursor = cursor;
    this.cells = cells;
    this.row = row;
    this.scope = scope;
  }

  static <C extends TableCursor> CursorReader open(
      DatasetRef dataset, TableContent<C> content, StructType schema, TablePartition partition) {
    Scope scope = new Scope();
    return scope.orClose(
        () -> {
          GraphDataset data = scope.own(dataset.lease()).dataset();
          Map<String, TableColumn<C>> columns = TableColumn.byName(content.columns(data));
          C cursor = content.open(data, partition, scope);
          CellWriter[] cells =
              Arrays.stream(schema.fieldNames())
                  .map(name -> requireNonNull(columns.get(name)).reader().apply(cursor))
                  .toArray(CellWriter[]::new);
          return new CursorReader(cursor, cells, new SpecificInternalRow(schema), scope);
        });
  }

  @Override
  public synchronized boolean next() {
    if (closed || !cursor.next()) {
      // After coalesce, the task goes on to other partitions.
      close();
      return false;
    }
    for (int ordinal = 0; ordinal < cells.length; ordinal++) {
      cells[ordinal].write(row, ordinal);
    }
    return true;
  }

  @Override
  public InternalRow get() {
    return row;
  }

  @Override
  public synchronized void close() {
    closed = true;
    scope.close();
  }
}
