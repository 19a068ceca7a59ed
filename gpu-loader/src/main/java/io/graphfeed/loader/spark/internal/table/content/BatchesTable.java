package io.graphfeed.loader.spark.internal.table.content;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.TensorSpec;
import io.graphfeed.loader.internal.options.EpochRange;
import io.graphfeed.loader.internal.views.BatchViews;
import io.graphfeed.loader.spark.internal.table.column.Partitioning;
import io.graphfeed.loader.spark.internal.table.column.TableColumn;
import io.graphfeed.loader.spark.internal.table.column.TableContent;
import io.graphfeed.loader.spark.internal.table.column.TablePartition;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The table with a row per minibatch. A partition is one loader's share of every epoch. */
public record BatchesTable(BatchRequest request) implements TableContent<BatchCursor> {
  @Override
  public List<TableColumn<BatchCursor>> columns(GraphDataset data) {
    List<TableColumn<BatchCursor>> columns = new ArrayList<>();
    columns.add(
        TableColumn.of(
            "epoch",
            DataTypes.IntegerType,
            cursor -> (row, i) -> row.setInt(i, cursor.batch().epoch())));
    columns.add(TableColumn.ofLongs("number", cursor -> cursor.batch().number()));
    List<TensorSpec> tensors = request.options().copyFor(data).tensors();
    for (TensorSpec spec : tensors) {
      columns.add(
          TableColumn.ofArrays(
              spec.name(), spec.dtype(), spec.rowShape(), cursor -> cursor.tensor(spec)));
    }
    List<String> names = tensors.stream().map(TensorSpec::name).toList();
    BatchViews views =
        new BatchViews(
            request.views(),
            names,
            data.nodeTypes().keySet(),
            data.edgeTypes().keySet(),
            request.options().hops());
    views.destinations.forEach(
        (name, view) ->
            columns.add(
                TableColumn.ofArrays(
                    name, DType.INT32, List.of(), cursor -> cursor.view(name, DType.INT32, view))));
    DataType texts = DataTypes.createArrayType(DataTypes.StringType, false);
    views.originalIds.forEach(
        (name, view) ->
            columns.add(TableColumn.of(name, texts, cursor -> cursor.texts(name, view))));
    return columns;
  }

  @Override
  public long rowCount(GraphDataset data) {
    EpochRange epochs = request.epochs();
    return Math.multiplyExact(
            request.options().copyFor(data).batchesPerEpoch(), epochs.end() - epochs.first())
        - epochs.firstBatch();
  }

  @Override
  public boolean hasEvenRows() {
    return false;
  }

  @Override
  public int partitions(Partitioning rule, long rowBytes) {
    return request.shares();
  }

  @Override
  public BatchCursor open(GraphDataset data, TablePartition partition, Scope owner) {
    return new BatchCursor(
        request.options().copyFor(data).share(partition.index(), partition.count()),
        request.epochs(),
        owner);
  }
}
