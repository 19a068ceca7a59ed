package io.graphfeed.preprocess.internal.read.frame;

import io.graphfeed.preprocess.internal.read.SourceColumn;
import io.graphfeed.preprocess.internal.read.SourceColumn.Values;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Lists the columns of a typed table. */
public final class FrameSchema {
  private FrameSchema() {}

  public static List<SourceColumn> of(StructType schema) {
    return Stream.of(schema.fields()).map(f -> new SourceColumn(f.name(), valuesOf(f))).toList();
  }

  private static Values valuesOf(StructField field) {
    FrameColumn column = FrameColumn.of(field, 0);
    if (column == null) {
      return Values.UNREADABLE;
    }
    Values scalar =
        switch (column.kind()) {
          case BYTE, SHORT, INT, LONG -> Values.INTEGER;
          case HALF, FLOAT, DOUBLE, DECIMAL, WIDE_DECIMAL -> Values.REAL;
          case DATE, TIMESTAMP, NANOS -> Values.TIME;
          default -> Values.TEXT;
        };
    if (column.shape() == FrameColumn.Shape.SCALAR) {
      return scalar;
    }
    return scalar == Values.INTEGER || scalar == Values.REAL ? Values.NUMBERS : Values.TEXTS;
  }
}
