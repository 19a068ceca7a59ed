package io.graphfeed.loader.spark.internal.table.column;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.MappedArray;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Converts stored elements exactly to SQL, which has no unsigned byte and no 16-bit float. */
public final class SqlValues {
  private SqlValues() {}

  public static DataType typeOf(DType dtype) {
    return switch (dtype) {
      case BOOL -> DataTypes.BooleanType;
      case INT8 -> DataTypes.ByteType;
      case UINT8, INT16 -> DataTypes.ShortType;
      case INT32 -> DataTypes.IntegerType;
      case INT64 -> DataTypes.LongType;
      case FLOAT16, BFLOAT16, FLOAT32 -> DataTypes.FloatType;
      case FLOAT64 -> DataTypes.DoubleType;
    };
  }

  public static void write(MappedArray array, long index, InternalRow row, int ordinal) {
    switch (array.stored().dtype()) {
      case BOOL -> row.setBoolean(ordinal, array.getLong(index) != 0);
      case INT8 -> row.setByte(ordinal, (byte) array.getLong(index));
      case UINT8, INT16 -> row.setShort(ordinal, (short) array.getLong(index));
      case INT32 -> row.setInt(ordinal, (int) array.getLong(index));
      case INT64 -> row.setLong(ordinal, array.getLong(index));
      case FLOAT16, BFLOAT16, FLOAT32 -> row.setFloat(ordinal, (float) array.getDouble(index));
      case FLOAT64 -> row.setDouble(ordinal, array.getDouble(index));
    }
  }
}
