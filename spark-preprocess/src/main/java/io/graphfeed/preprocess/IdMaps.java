package io.graphfeed.preprocess;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.preprocess.internal.numbering.IdMapReader;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.frame.FrameSource;
import io.graphfeed.preprocess.internal.storage.DatasetLocations;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Reads a dataset's id map, and joins results back to the original ids. */
public final class IdMaps {
  private IdMaps() {}

  /** A row per node: its original {@code id} as text, and its {@code row} within its type. */
  public static Dataset<Row> read(SparkSession spark, GraphDataset dataset, String nodeType) {
    return read(
        spark, DatasetLocations.of(spark, dataset.location()), dataset.manifest(), nodeType);
  }

  /** The same, for a dataset at a path or on any Hadoop file system. */
  public static Dataset<Row> read(SparkSession spark, String dataset, String nodeType) {
    DatasetFolder location = DatasetLocations.of(spark, dataset);
    return read(spark, location, location.readManifest(), nodeType);
  }

  private static Dataset<Row> read(
      SparkSession spark, DatasetFolder location, Manifest manifest, String nodeType) {
    List<String> names = manifest.nodeTypes().stream().map(Manifest.NodeType::name).toList();
    require(
        names.contains(nodeType),
        "there is no node type '%s'%s",
        nodeType,
        Typos.nearest(nodeType, names));
    return IdMapReader.frame(spark, location, manifest.nodeTypes().get(names.indexOf(nodeType)));
  }

  /**
   * Puts the column {@code id} before per-node results, such as predictions or embeddings. Every
   * result is kept; one whose row is no node's has a null id.
   *
   * @param rowColumn the results' column that holds each node's row within its type
   */
  public static Dataset<Row> join(
      SparkSession spark,
      GraphDataset dataset,
      String nodeType,
      Dataset<Row> results,
      String rowColumn) {
    return join(read(spark, dataset, nodeType), results, rowColumn);
  }

  public static Dataset<Row> join(
      SparkSession spark, String dataset, String nodeType, Dataset<Row> results, String rowColumn) {
    return join(read(spark, dataset, nodeType), results, rowColumn);
  }

  private static Dataset<Row> join(Dataset<Row> idMap, Dataset<Row> results, String rowColumn) {
    List<String> names = List.of(results.columns());
    int at = Field.id(rowColumn).resolve("the results", names.size(), names)[0];
    require(
        names.stream().noneMatch("id"::equalsIgnoreCase),
        "the results already have a column 'id'; rename it first");
    DataType type = results.schema().fields()[at].dataType();
    require(
        List.of(DataTypes.LongType, DataTypes.IntegerType, DataTypes.ShortType).contains(type),
        "the column '%s' holds rows, so it is an integer, not %s",
        rowColumn,
        type.simpleString());
    Dataset<Row> plain = FrameSource.byPosition(results);
    return plain
        .join(idMap, functions.expr("row = c" + at), "left")
        .select("id", plain.columns())
        .toDF(Stream.concat(Stream.of("id"), names.stream()).toArray(String[]::new));
  }
}
