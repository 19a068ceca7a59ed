package io.graphfeed.preprocess.internal.read.frame;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.ColumnResolver;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.SourceColumn;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.file.FileFormat;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A DataFrame, read in Spark's internal row format to avoid an object per value. */
public record FrameSource(Dataset<Row> frame, String name) implements TableSource {
  @Override
  public Optional<Dataset<Row>> asFrame() {
    return Optional.of(frame);
  }

  @Override
  public boolean isStringColumn(Field field) {
    return columnOf(name, frame.schema(), field).dataType() instanceof StringType;
  }

  /** The first, if the field has several. */
  public static StructField columnOf(String table, StructType schema, Field field) {
    List<String> header = List.of(schema.names());
    return schema.apply(field.resolve(table, header.size(), header)[0]);
  }

  @Override
  public List<SourceColumn> columns(List<Field> known) {
    return FrameSchema.of(frame.schema());
  }

  @Override
  public Selected select(List<Field> fields) {
    return select(fields, null);
  }

  public FrameScan select(List<Field> fields, @Nullable FileFormat files) {
    Choice choice = choose(name, frame.schema(), fields);
    return new FrameScan(
        narrow(List.of(frame.columns()), choice.used), name, choice.columns, files);
  }

  /**
   * The columns that some fields read.
   *
   * @param used their positions in the table, in ascending order
   * @param columns by field, with their places in {@code used} as ordinals
   */
  public record Choice(List<Integer> used, FrameColumn[][] columns) {}

  public static Choice choose(String table, StructType schema, List<Field> fields) {
    int[][] positions = new ColumnResolver(table, List.of(schema.names())).of(fields);
    List<Integer> used =
        Arrays.stream(positions).flatMapToInt(IntStream::of).distinct().sorted().boxed().toList();
    FrameColumn[][] columns = new FrameColumn[fields.size()][];
    for (int f = 0; f < columns.length; f++) {
      Field.Role role = fields.get(f).role();
      columns[f] =
          Arrays.stream(positions[f])
              .mapToObj(
                  at -> column(table, schema.apply(at), Collections.binarySearch(used, at), role))
              .toArray(FrameColumn[]::new);
    }
    return new Choice(used, columns);
  }

  private Dataset<Row> narrow(List<String> header, List<Integer> used) {
    // By name if possible, since renaming adds a projection that hides the columnar scan.
    boolean byName =
        used.stream().allMatch(at -> header.get(at).matches("\\w+"))
            && header.stream().map(n -> n.toLowerCase(Locale.ROOT)).distinct().count()
                == header.size();
    if (byName) {
      return frame.selectExpr(
          used.stream().map(at -> "`" + header.get(at) + "`").toArray(String[]::new));
    }
    return byPosition(frame).selectExpr(used.stream().map(i -> "c" + i).toArray(String[]::new));
  }

  /** Names the columns c0, c1 and so on, so that no dot, backtick or repeat reaches the parser. */
  public static Dataset<Row> byPosition(Dataset<Row> frame) {
    return frame.toDF(
        IntStream.range(0, frame.columns().length).mapToObj(i -> "c" + i).toArray(String[]::new));
  }

  /** False if Spark SQL would see only the column's raw values. */
  public static boolean sparkKnows(StructField column) {
    return NonSparkType.of(column) == null;
  }

  private static FrameColumn column(String name, StructField field, int ordinal, Field.Role role) {
    FrameColumn column = FrameColumn.of(field, ordinal);
    if (column == null || !column.suits(role)) {
      throw new BadInputException(
          name,
          "column '%s' has type %s, but %s"
              .formatted(
                  field.name(),
                  NonSparkType.nameOf(field),
                  switch (role) {
                    case ID, REFERENCE, LABEL -> "ids and labels are integers or text";
                    case NUMBERS -> "features are numbers or arrays of numbers";
                    case TEXTS -> "categories are text, numbers or arrays of them";
                    case TIME -> "a time is an integer, a date, a timestamp or ISO-8601 text";
                  }));
    }
    return column;
  }
}
