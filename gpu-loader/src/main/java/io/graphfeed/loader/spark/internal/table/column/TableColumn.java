package io.graphfeed.loader.spark.internal.table.column;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;

/**
 * A column of a SQL table: its name, its type, and how to read it.
 *
 * @param bytes about how large a value is
 * @param reader opens what the column needs, and so is applied only if a query needs the column
 */
public record TableColumn<C>(
    String name,
    DataType type,
    boolean nullable,
    Metadata metadata,
    long bytes,
    Function<C, CellWriter> reader) {

  public static <C> TableColumn<C> of(String name, DataType type, Function<C, CellWriter> reader) {
    return new TableColumn<>(name, type, false, Metadata.empty(), type.defaultSize(), reader);
  }

  public static <C> TableColumn<C> ofLongs(String name, ToLongFunction<C> value) {
    return of(name, DataTypes.LongType, at -> (row, i) -> row.setLong(i, value.applyAsLong(at)));
  }

  /** Its values are flat arrays of whole rows of this shape. */
  public static <C> TableColumn<C> ofArrays(
      String name, DType dtype, List<Long> rowShape, Function<C, CellWriter> reader) {
    long[] shape = rowShape.stream().mapToLong(size -> size).toArray();
    return new TableColumn<>(
        name,
        DataTypes.createArrayType(SqlValues.typeOf(dtype), false),
        false,
        new MetadataBuilder()
            .putString("dtype", dtype.toString())
            .putLongArray("row_shape", shape)
            .build(),
        SqlArray.bytesFor(dtype, Arrays.stream(shape).reduce(1, Math::multiplyExact)),
        reader);
  }

  /** Its values are the rows of a stored array. */
  public static <C> TableColumn<C> ofRows(
      String name, StoredArray array, Function<C, CellWriter> reader) {
    return ofArrays(
        name, array.dtype(), Arrays.stream(array.shape()).skip(1).boxed().toList(), reader);
  }

  public TableColumn<C> orNull() {
    return new TableColumn<>(name, type, true, metadata, bytes, reader);
  }

  public StructField field(String distinctName) {
    return new StructField(distinctName, type, nullable, metadata);
  }

  /** Spark ignores case, so a name that is taken in any case gets a prefix, as in a batch. */
  public static <C> Map<String, TableColumn<C>> byName(List<TableColumn<C>> columns) {
    Map<String, TableColumn<C>> named = new LinkedHashMap<>();
    Set<String> taken = new HashSet<>();
    for (TableColumn<C> column : columns) {
      String name = column.name;
      while (!taken.add(name.toLowerCase(Locale.ROOT))) {
        name = "feature_" + name;
      }
      named.put(name, column);
    }
    return named;
  }
}
