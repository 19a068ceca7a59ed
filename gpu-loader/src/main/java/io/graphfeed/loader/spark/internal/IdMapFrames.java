package io.graphfeed.loader.spark.internal;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.format.ReadOnlyStorage;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Id maps as DataFrames. Spark reads them where the dataset is stored, so nothing is copied. */
public final class IdMapFrames {
  private IdMapFrames() {}

  /** A row per node: its original {@code id} as text, and its {@code row} within its type. */
  public static Dataset<Row> read(SparkSession spark, GraphDataset dataset, String nodeType) {
    String root = (dataset.isRemote() ? "" : "file:") + dataset.location();
    List<String> files =
        dataset.idMapPaths(nodeType).stream()
            .map(path -> ReadOnlyStorage.resolve(root, path))
            .toList();
    return files.isEmpty()
        ? spark
            .range(requireNonNull(dataset.nodeTypes().get(nodeType)))
            .selectExpr("cast(id as string) as id", "id as row")
        : spark
            .read()
            // The session may be set to pass over a lost or damaged file.
            .option("ignoreCorruptFiles", false)
            .option("ignoreMissingFiles", false)
            .parquet(files.stream().map(IdMapFrames::literal).toArray(String[]::new));
  }

  // Spark takes a path for a glob.
  private static String literal(String uri) {
    return uri.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
  }
}
