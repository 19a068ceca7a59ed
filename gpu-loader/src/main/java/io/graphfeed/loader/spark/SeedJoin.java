package io.graphfeed.loader.spark;

import static org.apache.spark.sql.functions.expr;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.spark.internal.IdMapFrames;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Joins a DataFrame of original ids with the dataset's id maps, for {@link SparkSeeds}. */
final class SeedJoin {
  private SeedJoin() {}

  /** The number of rows, or some number above {@code most}, found without reading many more. */
  static long countUpTo(Dataset<Row> frame, long most) {
    JavaRDD<Long> counts =
        frame.selectExpr("1").javaRDD().mapPartitions(rows -> countUpTo(rows, most));
    long count = 0;
    int partitions = counts.getNumPartitions();
    for (int from = 0, to; from < partitions && count <= most; from = to) {
      to = Math.min(partitions, 4 * from + 1);
      count +=
          Arrays.stream(counts.collectPartitions(IntStream.range(from, to).toArray()))
              .mapToLong(one -> one.get(0))
              .sum();
    }
    return count;
  }

  private static Iterator<Long> countUpTo(Iterator<Row> rows, long most) {
    long count = 0;
    for (; count <= most && rows.hasNext(); count++) {
      rows.next();
    }
    return List.of(count).iterator();
  }

  /**
   * Turns what {@link SeedColumns#selected} gives into {@code rows} (null for an id that is not
   * found), {@code time}, {@code label} and {@code unknown_ids} (those ids), sorted.
   */
  static Dataset<Row> rows(Dataset<Row> seeds, GraphDataset dataset, List<String> endTypes) {
    SparkSession spark = seeds.sparkSession();
    Dataset<Row> idMaps = idMap(spark, dataset, endTypes.get(0), 0);
    boolean twoMaps = endTypes.stream().distinct().count() > 1;
    if (twoMaps) {
      idMaps = idMaps.union(idMap(spark, dataset, endTypes.get(1), 1));
    }
    return seeds
        // So that a retried task numbers its seeds as before.
        .sortWithinPartitions("ids", "time", "label")
        .withColumn("seed", expr("monotonically_increasing_id()"))
        .selectExpr("seed", "time", "label", "posexplode(ids) as (place, id)")
        .selectExpr("seed", "place", "id", "if(place = 0, struct(time, label), null) as rest")
        .join(
            idMaps,
            // As bytes, which no collation folds.
            expr("cast(id as binary) = known" + (twoMaps ? " and side = least(place, 1)" : "")),
            "left")
        .groupBy("seed")
        .agg(
            expr("sort_array(collect_list(struct(place, row, if(row is null, id, null) as unknown_id)))")
                .as("found"),
            expr("max(rest)").as("rest"))
        .selectExpr(
            "found.row as rows", "rest.time", "rest.label", "found.unknown_id as unknown_ids")
        .sort("rows", "time", "label", "unknown_ids");
  }

  private static Dataset<Row> idMap(
      SparkSession spark, GraphDataset dataset, String type, int side) {
    Dataset<Row> map = IdMapFrames.read(spark, dataset, type);
    // Without the hint, Spark would collect a map of small files on the driver, to broadcast it.
    return map.selectExpr("cast(id as binary) as known", "row", side + " as side").hint("merge");
  }
}
