package io.graphfeed.preprocess.internal.ids;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.preprocess.internal.Longs;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.source.Field;
import io.graphfeed.preprocess.internal.source.FrameSource;
import io.graphfeed.preprocess.internal.source.Rows;
import io.graphfeed.preprocess.internal.source.StrictReader;
import io.graphfeed.preprocess.internal.storage.Location;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads a dataset's id map. */
public final class KnownIds {
  private static final int ID = 0;
  private static final int ROW = 1;

  private KnownIds() {}

  /** The columns {@code id} and {@code row}, from a node type's files or else its count. */
  public static Dataset<Row> frame(SparkSession spark, Location dataset, Manifest.NodeType type) {
    return type.idMap().isEmpty()
        ? spark.range(type.count()).selectExpr("cast(id as string) as id", "id as row")
        : StrictReader.load(
            spark,
            reader ->
                reader.parquet(type.idMap().stream().map(dataset::uriOf).toArray(String[]::new)));
  }

  public static List<Mention> scan(Run run, Dataset<Row> idMap, String name) {
    Workspace workspace = run.workspace();
    return new FrameSource(idMap, name)
            .select(List.of(Field.id("id"), Field.id("row")))
            .scan(run, rows -> read(rows, workspace))
            .stream()
            .flatMap(List::stream)
            .toList();
  }

  private static List<Mention> read(Rows rows, Workspace workspace) {
    List<Mention> blocks = new ArrayList<>();
    Id id = new Id();
    for (boolean more = rows.next(); more; ) {
      IdList ids = new IdList();
      Longs numbers = new Longs();
      for (; more && !IdBlock.isFull(workspace, ids); more = rows.next()) {
        rows.id(ID, id);
        ids.add(id);
        rows.id(ROW, id);
        numbers.add(id.number());
      }
      blocks.add(Mention.known(IdBlock.store(workspace, ids), workspace.store(numbers)));
    }
    return blocks;
  }
}
