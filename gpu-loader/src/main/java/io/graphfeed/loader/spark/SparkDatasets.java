package io.graphfeed.loader.spark;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.remote.Locations;
import io.graphfeed.loader.spark.internal.storage.RemoteDatasets;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Opens datasets on any file system that Spark can read. */
public final class SparkDatasets {
  private SparkDatasets() {}

  /**
   * A path with no scheme is opened in place. Of any other dataset, this reads only the manifest.
   * Each file is copied to a host's disk when it is first used there, as the session's {@code
   * spark.graphfeed.copy} settings say. The caller closes the dataset.
   */
  public static GraphDataset open(SparkSession spark, String uriOrPath) {
    return open(spark, uriOrPath, null);
  }

  /**
   * The same, for one of the runs that the dataset keeps.
   *
   * @param runId null for the current one
   */
  public static GraphDataset open(SparkSession spark, String uriOrPath, @Nullable String runId) {
    return Locations.localPath(uriOrPath)
        .map(path -> GraphDataset.open(path, runId))
        .orElseGet(
            () ->
                GraphDataset.open(
                    RemoteDatasets.datasetAt(uriOrPath, spark.sessionState().newHadoopConf())
                        .atRun(runId)));
  }
}
