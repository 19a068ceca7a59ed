package io.graphfeed.loader.spark;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.util.Typos;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Checks and selects the columns of a DataFrame that describe seeds. */
record SeedColumns(
    Dataset<Row> frame,
    List<String> ends,
    @Nullable String negatives,
    @Nullable String time,
    @Nullable String label) {

  /**
   * Checks their types, and selects {@code ids} (an array of the ends and then the negatives),
   * {@code time} and {@code label}.
   */
  Dataset<Row> selected() {
    List<String> texts = new ArrayList<>();
    for (String end : ends) {
      check(end, isId(typeOf(end)), "an id is text or an integer");
      texts.add("cast(%s as string)".formatted(sql(end)));
    }
    String ids = "array(" + String.join(", ", texts) + ")";
    if (negatives != null) {
      check(
          negatives,
          typeOf(negatives) instanceof ArrayType array && isId(array.elementType()),
          "negatives are an array of text or integers");
      ids =
          "concat(%s, coalesce(cast(%s as array<string>), array()))".formatted(ids, sql(negatives));
    }
    // By position, so that no name reaches Spark's parser.
    return frame
        .toDF(
            IntStream.range(0, frame.columns().length)
                .mapToObj(i -> "c" + i)
                .toArray(String[]::new))
        .selectExpr(ids + " as ids", timeSql() + " as time", labelSql() + " as label");
  }

  boolean labelsAreClasses() {
    return label != null
        && (typeOf(label) instanceof IntegralType || typeOf(label) instanceof BooleanType);
  }

  /** What the selected times count, or null if they are in the dataset's unit. */
  @Nullable TimeUnit timeUnit() {
    return time == null || typeOf(time) instanceof IntegralType ? null : TimeUnit.MICROSECONDS;
  }

  private String timeSql() {
    if (time == null) {
      return "0L";
    }
    DataType type = typeOf(time);
    if (type instanceof TimestampType) {
      return "unix_micros(%s)".formatted(sql(time));
    }
    // With no zone of their own they are UTC, as in preprocessing, and not the session's.
    if (type instanceof DateType || type instanceof TimestampNTZType) {
      return "timestampdiff(MICROSECOND, TIMESTAMP_NTZ'1970-01-01', cast(%s as timestamp_ntz))"
          .formatted(sql(time));
    }
    check(time, type instanceof IntegralType, "a time is a date, a timestamp or an integer");
    return "cast(%s as long)".formatted(sql(time));
  }

  private String labelSql() {
    if (label == null) {
      return "0L";
    }
    if (labelsAreClasses()) {
      return "cast(%s as long)".formatted(sql(label));
    }
    DataType type = typeOf(label);
    check(
        label,
        (type instanceof ArrayType array ? array.elementType() : type) instanceof NumericType,
        "a label is a class's code, a number or an array of numbers");
    // Adding 0 turns -0 into 0, which a sort would leave in either order.
    return "transform(%s, value -> cast(value as float) + 0F)"
        .formatted(type instanceof ArrayType ? sql(label) : "array(" + sql(label) + ")");
  }

  private static boolean isId(DataType type) {
    return type instanceof StringType
        || type instanceof IntegralType
        || (type instanceof DecimalType decimal && decimal.scale() == 0);
  }

  private void check(String column, boolean suits, String rule) {
    require(
        suits, "the seeds' column '%s' is %s, but %s", column, typeOf(column).simpleString(), rule);
  }

  private DataType typeOf(String column) {
    return frame.schema().fields()[position(column)].dataType();
  }

  private String sql(String column) {
    return "c" + position(column);
  }

  private int position(String column) {
    List<String> names = List.of(frame.columns());
    int at = names.indexOf(column);
    require(
        at >= 0,
        "the seeds have no column '%s'; they have %s%s",
        column,
        names,
        Typos.nearest(column, names));
    require(at == names.lastIndexOf(column), "the seeds have several columns named '%s'", column);
    return at;
  }
}
