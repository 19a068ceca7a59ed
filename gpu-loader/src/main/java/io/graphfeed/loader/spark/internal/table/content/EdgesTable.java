package io.graphfeed.loader.spark.internal.table.content;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.format.EdgeIdFeature;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.ids.EdgeIds;
import io.graphfeed.loader.spark.internal.table.column.CellWriter;
import io.graphfeed.loader.spark.internal.table.column.Partitioning;
import io.graphfeed.loader.spark.internal.table.column.SqlValues;
import io.graphfeed.loader.spark.internal.table.column.TableColumn;
import io.graphfeed.loader.spark.internal.table.column.TableContent;
import io.graphfeed.loader.spark.internal.table.column.TablePartition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The table with a row per edge of one type, in stored order. Partitions are equal ranges of CSC
 * positions, so a hub's edges may span several.
 *
 * @param firstPosition where the edges into the destinations' type begin
 * @param positions the number of those edges, of whatever type
 */
public record EdgesTable(
    String type,
    long firstPosition,
    long positions,
    boolean verify,
    @Nullable Integer statedPartitions)
    implements TableContent<EdgeCursor> {

  public static EdgesTable of(Map<String, String> options, GraphDataset data) {
    TableKeys scan = TableKeys.ofScan(options, "the edges table");
    String type = scan.type(data, true);
    GraphTypes types = new GraphTypes(data);
    int destination = types.destination(types.edgeType(type));
    return new EdgesTable(
        type,
        edgesInto(types, other -> other < destination),
        edgesInto(types, other -> other == destination),
        scan.verifies(),
        scan.partitions());
  }

  private static long edgesInto(GraphTypes types, IntPredicate nodeType) {
    return IntStream.range(0, types.edgeTypes())
        .filter(type -> nodeType.test(types.destination(type)))
        .mapToLong(types::edgeCount)
        .sum();
  }

  @Override
  public List<TableColumn<EdgeCursor>> columns(GraphDataset data) {
    List<TableColumn<EdgeCursor>> columns = new ArrayList<>();
    columns.add(TableColumn.of("edge_id", DataTypes.LongType, cursor -> longs(cursor.ids())));
    columns.add(TableColumn.of("src", DataTypes.LongType, cursor -> longs(cursor.sources())));
    columns.add(TableColumn.of("dst", DataTypes.LongType, cursor -> longs(cursor.destinations())));
    columns.add(
        TableColumn.of(
            "src_id",
            DataTypes.StringType,
            cursor -> originalIds(cursor, cursor.sources(), cursor.sourceType)));
    columns.add(
        TableColumn.of(
            "dst_id",
            DataTypes.StringType,
            cursor -> originalIds(cursor, cursor.destinations(), cursor.destinationType)));
    Map<String, StoredArray> features = new LinkedHashMap<>(data.edgeFeatures(type));
    data.weights().ifPresent(weights -> columns.add(attribute("weight", weights, features)));
    data.times().ifPresent(times -> columns.add(attribute("timestamp", times, features).orNull()));
    EdgeIds.stored(data, type)
        .ifPresent(
            ids -> {
              features.remove(EdgeIdFeature.NAME);
              columns.add(originalEdgeIds(ids));
            });
    features.forEach(
        (name, array) ->
            columns.add(
                TableColumn.ofRows(
                    name, array, cursor -> cursor.arrays.rowsOf(array, cursor.ids()))));
    return columns;
  }

  private static CellWriter longs(LongSupplier values) {
    return (row, ordinal) -> row.setLong(ordinal, values.getAsLong());
  }

  private static CellWriter originalIds(EdgeCursor cursor, LongSupplier rows, int nodeType) {
    LongFunction<String> ids = cursor.arrays.originalIds().ofType(nodeType);
    return (row, ordinal) ->
        row.update(ordinal, UTF8String.fromString(ids.apply(rows.getAsLong())));
  }

  private static TableColumn<EdgeCursor> originalEdgeIds(StoredArray array) {
    boolean integers = EdgeIds.areIntegers(array);
    return TableColumn.of(
        EdgeIdFeature.NAME,
        integers ? DataTypes.LongType : DataTypes.StringType,
        cursor -> {
          MappedArray ids = cursor.arrays.of(array);
          LongSupplier edge = cursor.ids();
          return integers
              ? longs(() -> ids.getLong(edge.getAsLong()))
              : (row, ordinal) ->
                  row.update(ordinal, UTF8String.fromString(EdgeIds.text(ids, edge.getAsLong())));
        });
  }

  /** A weight or time is also a feature of its name. One column takes the place of both. */
  private static TableColumn<EdgeCursor> attribute(
      String name, StoredArray byPosition, Map<String, StoredArray> features) {
    StoredArray byId = features.get(name);
    if (byId != null
        && byId.dtype() == byPosition.dtype()
        && byId.rowBytes() == byPosition.rowBytes()) {
      features.remove(name);
      return numbers(name, byId, EdgeCursor::ids);
    }
    return numbers(name, byPosition, cursor -> cursor::position);
  }

  private static TableColumn<EdgeCursor> numbers(
      String name, StoredArray array, Function<EdgeCursor, LongSupplier> indices) {
    return TableColumn.of(
        name,
        SqlValues.typeOf(array.dtype()),
        cursor -> {
          MappedArray values = cursor.arrays.of(array);
          LongSupplier index = indices.apply(cursor);
          boolean times = array.dtype() == DType.INT64;
          return (row, ordinal) -> {
            if (times && values.getLong(index.getAsLong()) == Long.MIN_VALUE) {
              row.setNullAt(ordinal);
            } else {
              SqlValues.write(values, index.getAsLong(), row, ordinal);
            }
          };
        });
  }

  @Override
  public long rowCount(GraphDataset data) {
    return requireNonNull(data.edgeTypes().get(type));
  }

  @Override
  public int partitions(Partitioning rule, long rowBytes) {
    return rule.count(statedPartitions, positions, rowBytes);
  }

  @Override
  public EdgeCursor open(GraphDataset data, TablePartition partition, Scope owner) {
    return new EdgeCursor(
        data,
        type,
        new PartitionArrays(data, verify, owner),
        firstPosition + partition.start(positions),
        firstPosition + partition.end(positions));
  }
}
