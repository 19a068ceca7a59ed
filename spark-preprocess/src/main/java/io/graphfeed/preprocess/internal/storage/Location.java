package io.graphfeed.preprocess.internal.storage;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.write.DatasetFolder;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.preprocess.internal.source.InputFiles;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Where a dataset is, or will be. */
public final class Location {
  private final DatasetFolder folder;

  private Location(DatasetFolder folder) {
    this.folder = folder;
  }

  /** A path with no scheme is local, whatever Hadoop's default file system is. */
  public static Location of(SparkSession spark, String pathOrUri) {
    require(!pathOrUri.isEmpty(), "the dataset's path is empty");
    if (pathOrUri.startsWith("file:")) {
      return of(Path.of(URI.create(pathOrUri.replace(" ", "%20")).getPath()));
    }
    require(!pathOrUri.contains("://"), "cannot write to %s: the output must be on a local or mounted file system", pathOrUri);
    return of(Path.of(pathOrUri));
  }

  public static Location of(Path directory) {
    return new Location(DatasetFolder.local(directory.toAbsolutePath().normalize()));
  }

  /** The last part of the path, which is a dataset's default name. */
  public String name() {
    String root = folder.root().replaceFirst("/$", "");
    return root.substring(root.lastIndexOf('/') + 1);
  }

  public Optional<Path> localPath() {
    return folder.isLocal() ? Optional.of(Path.of(folder.root())) : Optional.empty();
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
