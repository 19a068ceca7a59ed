package io.graphfeed.preprocess.internal.read.frame;

import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;

/** A table whose one column, {@code id}, holds {@code count} integers from {@code firstId} up. */
public record RangeSource(String name, long firstId, long count) implements TableSource {
  @Override
  public Selected select(List<Field> fields) {
    FrameColumn id =
        new FrameColumn(
            "id", 0, FrameColumn.Shape.SCALAR, FrameColumn.Kind.LONG, DataTypes.LongType, 0);
    FrameColumn[][] columns =
        fields.stream().map(field -> new FrameColumn[] {id}).toArray(FrameColumn[][]::new);
    return new Selected() {
      @Override
      public <R> List<R> scan(JobContext run, Scanner<R> scanner) {
        int tasks = Math.toIntExact(1 + count / run.workspace().taskIds());
        JavaRDD<Object> ids =
            run.context().sc().range(firstId, firstId + count, 1, tasks).toJavaRDD();
        return FrameScan.scanRows(run, ids.map(RangeSource::row), name, columns, null, scanner);
      }
    };
  }

  private static InternalRow row(Object id) {
    return new GenericInternalRow(new Object[] {id});
  }
}
