package io.graphfeed.preprocess.internal.storage;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.remote.CopySettings;
import io.graphfeed.dataset.internal.remote.HadoopStorage;
import io.graphfeed.dataset.internal.remote.Locations;
import io.graphfeed.dataset.internal.remote.RemoteDataset;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.slf4j.LoggerFactory;

/** Finds a dataset's folder from a path or URI, with a Spark session's settings. */
public final class DatasetLocations {
  private DatasetLocations() {}

  /** A path with no scheme is local, whatever Hadoop's default file system is. */
  public static DatasetFolder of(SparkSession spark, String pathOrUri) {
    Optional<Path> local = Locations.localPath(pathOrUri);
    if (local.isPresent()) {
      return of(local.get());
    }
    Broadcast<SerializableConfiguration> settings =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(new SerializableConfiguration(spark.sessionState().newHadoopConf()));
    return HadoopStorage.folderAt(pathOrUri, () -> settings.value().value());
  }

  public static DatasetFolder of(Path directory) {
    return DatasetFolder.local(directory.toAbsolutePath().normalize());
  }

  public static GraphDataset open(DatasetFolder folder, String runId) {
    if (folder.storage() instanceof HadoopStorage hadoop) {
      CopySettings copies = CopySettings.from(hadoop.configuration()::getRaw);
      Consumer<String> log = LoggerFactory.getLogger(RemoteDataset.class)::info;
      return GraphDataset.open(new RemoteDataset(folder, copies, log).atRun(runId));
    }
    return GraphDataset.open(Path.of(folder.root()), runId);
  }
}
