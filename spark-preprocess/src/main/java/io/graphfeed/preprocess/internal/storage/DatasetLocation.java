package io.graphfeed.preprocess.internal.storage;

import io.graphfeed.dataset.DatasetRuns;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.remote.CopySettings;
import io.graphfeed.dataset.internal.remote.Locations;
import io.graphfeed.dataset.internal.remote.RemoteDataset;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.slf4j.LoggerFactory;

/** Where a dataset is, or will be. */
public final class DatasetLocation {
  private final DatasetFolder folder;

  private DatasetLocation(DatasetFolder folder) {
    this.folder = folder;
  }

  /** A path with no scheme is local, whatever Hadoop's default file system is. */
  public static DatasetLocation of(SparkSession spark, String pathOrUri) {
    Optional<Path> local = Locations.localPath(pathOrUri);
    if (local.isPresent()) {
      return of(local.get());
    }
    Broadcast<SerializableConfiguration> settings =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(new SerializableConfiguration(spark.sessionState().newHadoopConf()));
    return of(new HadoopStorage(() -> settings.value().value()), pathOrUri);
  }

  /** With no session, and so only for what the driver does alone. */
  public static DatasetLocation ofUri(String uri, Map<String, String> sparkSettings) {
    SparkConf conf = new SparkConf();
    sparkSettings.forEach(conf::set);
    Configuration settings = SparkHadoopUtil.get().newConfiguration(conf);
    return of(new HadoopStorage(() -> settings), uri);
  }

  static DatasetLocation of(HadoopStorage storage, String uri) {
    try {
      org.apache.hadoop.fs.Path root = new org.apache.hadoop.fs.Path(uri);
      return new DatasetLocation(
          new DatasetFolder(storage, storage.systemOf(uri).makeQualified(root).toString()));
    } catch (IOException | RuntimeException e) {
      if (e instanceof UnsupportedFileSystemException
          || e.getCause() instanceof ClassNotFoundException) {
        throw new InvalidOptionException(
            "cannot use %s: %s; put that file system's Hadoop connector on Spark's class path"
                .formatted(uri, e.getMessage()));
      }
      throw new GraphFeedException("cannot use " + uri + ": " + e.getMessage(), e);
    }
  }

  public static DatasetLocation of(Path directory) {
    return new DatasetLocation(DatasetFolder.local(directory.toAbsolutePath().normalize()));
  }

  /** The last part of the path, which is a dataset's default name. */
  public String name() {
    String root = folder.root().replaceFirst("/$", "");
    return root.substring(root.lastIndexOf('/') + 1);
  }

  public Optional<Path> localPath() {
    return folder.isLocal() ? Optional.of(Path.of(folder.root())) : Optional.empty();
  }

  public GraphDataset open(String runId) {
    if (folder.storage() instanceof HadoopStorage hadoop) {
      CopySettings copies = CopySettings.from(hadoop.settings().get()::getRaw);
      return GraphDataset.open(
          new RemoteDataset(
                  hadoop, folder.root(), copies, LoggerFactory.getLogger(RemoteDataset.class)::info)
              .atRun(runId));
    }
    return GraphDataset.open(Path.of(folder.root()), runId);
  }

  public DatasetRuns runs() {
    return DatasetRuns.in(folder);
  }

  public DatasetFolder folder() {
    return folder;
  }

  public Manifest readManifest() {
    return folder.readManifest();
  }

  /** One of the manifest's files, spelt for {@code spark.read}. */
  public String uriOf(String manifestPath) {
    return InputFiles.escapeGlob(folder.storage().uriOf(folder.resolve(manifestPath)));
  }

  /** Reads one of the manifest's files, and throws unless it matches its checksums. */
  public void verify(Manifest manifest, String manifestPath) {
    folder.verify(manifest, manifestPath);
  }

  public DatasetWriter begin(boolean overwrite) {
    return DatasetWriter.begin(folder, overwrite);
  }

  /** Starts a run that adds features and tasks to the dataset here. */
  public DatasetWriter extend() {
    return DatasetWriter.extend(folder);
  }

  /** The absolute path or URI. */
  @Override
  public String toString() {
    return folder.root();
  }
}
