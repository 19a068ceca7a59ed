package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.Verification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

final class Fixtures {
  /** A failed task is tried once more. The command line's tests use the default serializer. */
  private static final SparkSession SHARED =
      SparkSession.builder()
          .master("local[2,2]")
          .config("spark.ui.enabled", false)
          .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
          .config("spark.sql.shuffle.partitions", 3)
          .config("spark.driver.host", "127.0.0.1")
          .getOrCreate();

  private Fixtures() {}

  static SparkSession spark() {
    return SHARED;
  }

  /** A session whose tasks hold so few rows that a small graph crosses every boundary. */
  static SparkSession spark(int taskRows) {
    SparkSession session = SHARED.newSession();
    session.conf().set("spark.graphfeed.taskRows", taskRows);
    return session;
  }

  static Dataset<Row> table(String schema, Row... rows) {
    return SHARED.createDataFrame(List.of(rows), StructType.fromDDL(schema));
  }

  static FileTable csv(Path folder, String text) {
    try {
      return FileTable.at(
          Files.writeString(Files.createTempFile(folder, "table", ""), text).toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static GraphDataset verified(PreprocessResult result) {
    assertThat(Verification.of(result.directory()).problems()).isEmpty();
    return result.open();
  }

  static long[] longs(StoredArray array) {
    try (MappedArray mapped = array.map()) {
      return LongStream.range(0, mapped.length()).map(mapped::getLong).toArray();
    }
  }

  static double[] doubles(StoredArray array) {
    try (MappedArray mapped = array.map()) {
      return LongStream.range(0, mapped.length()).mapToDouble(mapped::getDouble).toArray();
    }
  }

  /** Each edge as {@code source>destination}, in stored order. */
  static List<String> edges(GraphDataset data) {
    long[] indptr = longs(data.indptr());
    long[] indices = longs(data.indices());
    List<String> edges = new ArrayList<>();
    for (int node = 0; node + 1 < indptr.length; node++) {
      for (long edge = indptr[node]; edge < indptr[node + 1]; edge++) {
        edges.add(indices[(int) edge] + ">" + node);
      }
    }
    return edges;
  }

  /** The original ids in row order. */
  static List<String> ids(GraphDataset data) {
    String type = data.nodeTypes().keySet().iterator().next();
    String[] ids = new String[(int) data.nodeCount()];
    List<Row> rows = IdMaps.read(SHARED, data, type).collectAsList();
    rows.forEach(row -> ids[(int) row.<Long>getAs("row").longValue()] = row.getAs("id"));
    assertThat(rows).hasSameSizeAs(ids);
    return List.of(ids);
  }
}
