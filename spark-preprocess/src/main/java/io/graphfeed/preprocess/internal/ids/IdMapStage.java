package io.graphfeed.preprocess.internal.ids;

import io.graphfeed.dataset.internal.write.Piece;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.storage.Outputs;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Writes the id map as Parquet. */
public final class IdMapStage {
  private IdMapStage() {}

  /** Returns the checksums of the files. */
  public static List<Piece> run(Run run, Numbering numbering) {
    run.stage("Writing the id map");
    StructType schema =
        new StructType()
            .add("id", DataTypes.StringType, false)
            .add("row", DataTypes.LongType, false);
    JavaRDD<Row> rows = run.taskPer(numbering.ranges()).flatMap(IdMapStage::rows);
    return Outputs.parquet(run, run.spark().createDataFrame(rows, schema), "ids-0");
  }

  private static Iterator<Row> rows(Numbering.Range range) {
    IdList ids = range.ids().load();
    Id view = new Id();
    return IntStream.range(0, ids.size())
        .mapToObj(i -> RowFactory.create(ids.get(i, view).toString(), range.firstRow() + i))
        .iterator();
  }
}
