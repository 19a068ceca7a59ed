package io.graphfeed.preprocess.internal.source;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.Run;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;

/** A DataFrame, read in Spark's internal row format to avoid an object per value. */
public record FrameSource(Dataset<Row> frame, String name) implements Source {
  @Override
  public Selected select(List<Field> fields) {
    StructField[] schema = frame.schema().fields();
    List<String> header = List.of(frame.columns());
    int[][] positions =
        fields.stream().map(f -> f.resolve(name, header.size(), header)).toArray(int[][]::new);
    List<Integer> used =
        Arrays.stream(positions).flatMapToInt(IntStream::of).distinct().boxed().toList();
    FrameColumn[][] columns = new FrameColumn[fields.size()][];
    for (int f = 0; f < columns.length; f++) {
      Field.Role role = fields.get(f).role();
      columns[f] =
          Arrays.stream(positions[f])
              .mapToObj(at -> column(schema[at], used.indexOf(at), role))
              .toArray(FrameColumn[]::new);
    }
    // Renamed by position, so that no dot, backtick or repeat in a name reaches Spark's parser.
    Dataset<Row> narrow =
        frame
            .toDF(IntStream.range(0, schema.length).mapToObj(i -> "c" + i).toArray(String[]::new))
            .selectExpr(used.stream().map(i -> "c" + i).toArray(String[]::new));
    return new Narrowed(narrow, name, columns);
  }

  private FrameColumn column(StructField field, int ordinal, Field.Role role) {
    FrameColumn column = FrameColumn.of(field, ordinal);
    if (column == null || !column.suits(role)) {
      throw new BadInputException(
          name,
          "column '%s' has type %s, but %s"
              .formatted(
                  field.name(),
                  field.dataType().simpleString(),
                  switch (role) {
                    case ID, LABEL -> "ids and labels are integers or text";
                    case NUMBERS -> "features are numbers or arrays of numbers";
                    case TEXTS -> "categories are text, numbers or arrays of them";
                    case TIME -> "a time is an integer, a date, a timestamp or ISO-8601 text";
                  }));
    }
    return column;
  }

  private record Narrowed(Dataset<Row> frame, String name, FrameColumn[][] columns)
      implements Selected {
    @Override
    public <R> List<R> scan(Run run, Scanner<R> scanner) {
      String table = name;
      FrameColumn[][] chosen = columns;
      JavaRDD<InternalRow> partitions = frame.queryExecution().toRdd().toJavaRDD();
      return Scan.of(run, partitions, rows -> new FrameRows(rows, table, chosen), scanner).results();
    }
  }
}
