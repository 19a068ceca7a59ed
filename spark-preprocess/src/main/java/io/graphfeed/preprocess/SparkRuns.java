package io.graphfeed.preprocess;

import io.graphfeed.dataset.DatasetRuns;
import io.graphfeed.preprocess.internal.storage.DatasetLocations;
import org.apache.spark.sql.SparkSession;

/** Lists and restores the runs of a dataset on any file system that Spark can write. */
public final class SparkRuns {
  private SparkRuns() {}

  public static DatasetRuns at(SparkSession spark, String uriOrPath) {
    return DatasetRuns.in(DatasetLocations.of(spark, uriOrPath));
  }
}
