package io.graphfeed.loader.spark.internal;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.remote.CopySettings;
import io.graphfeed.loader.spark.internal.storage.RemoteDatasets;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A serialisable reference to the dataset run that the driver opened, for executors to open. */
public final class DatasetRef implements Serializable {
  private static final long serialVersionUID = 1;

  private final String location;
  private final String runId;
  // Null for a local dataset. They may hold secrets, so no message shows them.
  private final @Nullable Broadcast<SerializableConfiguration> settings;

  /** A task's hold on its executor's dataset. Close the lease, and never the dataset. */
  public interface Lease extends AutoCloseable {
    GraphDataset dataset();

    @Override
    void close();
  }

  private DatasetRef(
      String location, String runId, @Nullable Broadcast<SerializableConfiguration> settings) {
    this.settings = settings;
    this.location = location;
    this.runId = runId;
  }

  public static DatasetRef of(SparkSession spark, GraphDataset dataset) {
    return new DatasetRef(
        dataset.location(), dataset.runId(), dataset.isRemote() ? broadcastSettings(spark) : null);
  }

  private static Broadcast<SerializableConfiguration> broadcastSettings(SparkSession spark) {
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .broadcast(new SerializableConfiguration(spark.sessionState().newHadoopConf()));
  }

  /** The dataset's absolute path or URI. */
  public String location() {
    return location;
  }

  public String runId() {
    return runId;
  }

  /** The run that the driver opened, and never another, so that no epoch mixes two. */
  public Lease lease() {
    Optional<CopySettings> copies =
        Optional.ofNullable(settings).map(all -> CopySettings.from(all.value().value()::getRaw));
    return OpenDatasets.lease(location, runId, copies, this::open);
  }

  private GraphDataset open() {
    if (settings != null) {
      return GraphDataset.open(
          RemoteDatasets.datasetAt(location, settings.value().value()).atRun(runId));
    }
    try {
      return GraphDataset.open(Path.of(location), runId);
    } catch (DatasetException e) {
      if (e.kind() == DatasetException.Kind.ABSENT) {
        throw new GraphFeedException(
            "an executor cannot see "
                + location
                + "; keep the dataset on a shared file system, HDFS or S3",
            e);
      }
      throw e;
    }
  }

  @Override
  public String toString() {
    return location + " (run " + runId + ")";
  }
}
