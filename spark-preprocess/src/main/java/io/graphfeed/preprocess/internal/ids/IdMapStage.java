package io.graphfeed.preprocess.internal.ids;

import io.graphfeed.dataset.internal.write.Piece;
import io.graphfeed.preprocess.internal.Longs;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.storage.Outputs;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Writes a node type's id map as Parquet. */
public final class IdMapStage {
  private static final StructType SCHEMA =
      new StructType().add("id", DataTypes.StringType, false).add("row", DataTypes.LongType, false);

  private IdMapStage() {}

  /** Returns the checksums of the files. */
  public static List<Piece> run(Run run, int type, Numbering.Nodes nodes) {
    List<NumberedIds> all =
        Stream.concat(nodes.live().stream(), nodes.vanished().stream()).toList();
    if (all.isEmpty()) {
      return List.of();
    }
    JavaRDD<Row> rows = run.taskPer(all).flatMap(IdMapStage::rows);
    return Outputs.parquet(run, run.spark().createDataFrame(rows, SCHEMA), "ids-" + type);
  }

  private static Iterator<Row> rows(NumberedIds nodes) {
    IdList ids = nodes.ids().load();
    Longs rows = nodes.rows();
    Id view = new Id();
    return IntStream.range(0, ids.size())
        .mapToObj(i -> RowFactory.create(ids.get(i, view).toText(), rows.get(i)))
        .iterator();
  }
}
