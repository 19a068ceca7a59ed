package io.graphfeed.dataset.internal.write;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ManifestFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One writer's hold on a dataset's folder. A local folder is locked for the whole run. Elsewhere
 * writers work side by side, and the first to commit wins.
 */
public final class OutputFolder implements AutoCloseable {
  /** The folder, within a run's, of its intermediate files. */
  public static final String SCRATCH = "scratch";

  private final DatasetFolder dataset;
  private final Storage storage;
  private final Runs runs;
  private final Scope lock = new Scope();
  // Empty if there was none.
  private byte[] manifestAtStart = new byte[0];
  private boolean mayBeCommitted;
  private boolean committed;

  private OutputFolder(DatasetFolder dataset) {
    this.dataset = dataset;
    this.storage = dataset.storage();
    this.runs = new Runs(dataset);
  }

  /** Starts a new run in the folder. */
  static OutputFolder claim(DatasetFolder dataset, boolean overwrite) throws IOException {
    checkIsOurs(dataset);
    dataset.storage().createFolder(dataset.root());
    OutputFolder folder =
        new OutputFolder(
            dataset.isLocal()
                ? DatasetFolder.local(Path.of(dataset.root()).toRealPath())
                : dataset);
    try {
      folder.start(overwrite);
      return folder;
    } catch (IOException | RuntimeException e) {
      folder.lock.close();
      throw e;
    }
  }

  private static void checkIsOurs(DatasetFolder dataset) throws IOException {
    Storage storage = dataset.storage();
    String root = dataset.root();
    String manifest = dataset.resolve(ManifestFile.NAME);
    // Emptiness comes first, because another writer may mark the folder at any moment.
    if (!storage.exists(root)
        || (storage.isFolder(root) && storage.list(root).isEmpty())
        || storage.exists(dataset.resolve(ManifestFile.LOCK_NAME))
        || (storage.exists(manifest)
            && !storage.isFolder(manifest)
            && ManifestFile.isOurs(storage.read(manifest)))) {
      return;
    }
    throw new GraphFeedException(
        root + " exists and is not a graphfeed dataset; choose a new or empty folder");
  }

  private void start(boolean overwrite) throws IOException {
    String mark = dataset.resolve(ManifestFile.LOCK_NAME);
    if (dataset.isLocal()) {
      FolderLock.take(Path.of(dataset.root()), lock);
    } else if (!storage.exists(mark)) {
      storage.write(mark, new byte[0]);
    }
    if (!overwrite && storage.exists(dataset.resolve(ManifestFile.NAME))) {
      throw new GraphFeedException(
          dataset.root() + " already holds a dataset; replace it with --overwrite");
    }
    manifestAtStart = manifestNow();
    runs.deleteKilled(filesAtStart());
    storage.createFolder(scratch());
  }

  private byte[] manifestNow() throws IOException {
    String file = dataset.resolve(ManifestFile.NAME);
    return storage.exists(file) ? storage.read(file) : new byte[0];
  }

  Manifest manifestAtStart() {
    return ManifestFile.parse(dataset.resolve(ManifestFile.NAME), manifestAtStart);
  }

  private Set<String> filesAtStart() {
    try {
      return manifestAtStart().files().keySet();
    } catch (DatasetException e) {
      // An absent or damaged dataset can be overwritten too.
      return Set.of();
    }
  }

  DatasetFolder dataset() {
    return dataset;
  }

  String runId() {
    return runs.ownId();
  }

  String run() {
    return runs.folder(runId());
  }

  String scratch() {
    return run() + "/" + SCRATCH;
  }

  /** Makes the manifest the dataset's, then deletes what only earlier ones named. */
  void commit(Manifest manifest) throws IOException {
    try {
      publish(manifest);
    } catch (IOException e) {
      if (!committed) {
        throw e;
      }
      throw new GraphFeedException(
          dataset.root()
              + " was written, but GraphBolt's metadata may be stale or old files may remain: "
              + e,
          e);
    }
  }

  private void publish(Manifest manifest) throws IOException {
    storage.delete(scratch());
    // All that takes space is written before anything is replaced.
    String staged = stage(ManifestFile.NAME, ManifestFile.encode(manifest));
    boolean forDgl = GraphBoltMetadata.graphPath(manifest.files().keySet()).isPresent();
    if (forDgl) {
      stage("raw.yaml", GraphBoltMetadata.raw(manifest));
      stage("preprocessed.yaml", GraphBoltMetadata.preprocessed(manifest));
    }
    storage.flush(run());
    storage.flush(dataset.resolve("data"));
    try (CommitClaim claim = dataset.isLocal() ? null : CommitClaim.take(dataset, runId())) {
      if (!Arrays.equals(manifestNow(), manifestAtStart)) {
        throw new GraphFeedException(
            "another job wrote %s while this one ran; its dataset is kept, and this one's is not"
                .formatted(dataset.root()));
      }
      if (claim != null) {
        claim.checkHeld();
      }
      // A store can apply a request and still report a failure.
      mayBeCommitted = true;
      storage.replace(staged, dataset.resolve(ManifestFile.NAME));
      committed = true;
      publishForGraphBolt(forDgl);
      storage.flush(dataset.root());
    }
    runs.deleteReplaced(filesAtStart(), manifest.files().keySet());
  }

  private String stage(String name, byte[] content) throws IOException {
    storage.write(staged(name), content);
    storage.flush(staged(name));
    return staged(name);
  }

  private String staged(String name) {
    return run() + "/staged-" + name;
  }

  private void publishForGraphBolt(boolean forDgl) throws IOException {
    String raw = dataset.resolve(GraphBoltMetadata.NAME);
    String preprocessed = dataset.resolve(GraphBoltMetadata.PREPROCESSED);
    String ready = preprocessed + "/" + GraphBoltMetadata.NAME;
    if (!forDgl) {
      storage.delete(raw);
      storage.delete(ready);
      storage.delete(preprocessed);
      return;
    }
    storage.replace(staged("raw.yaml"), raw);
    storage.createFolder(preprocessed);
    storage.replace(staged("preprocessed.yaml"), ready);
    // The rest is what GraphBolt rebuilt from an earlier run.
    for (Storage.Entry stale : storage.list(preprocessed)) {
      if (!stale.name().equals(GraphBoltMetadata.NAME)) {
        storage.delete(preprocessed + "/" + stale.name());
      }
    }
  }

  /** Deletes this run and, if that leaves no data, the marks that make the folder a dataset's. */
  private void abandon() throws IOException {
    storage.delete(run());
    String data = dataset.resolve("data");
    if (dataset.isLocal()
        && storage.list(data).isEmpty()
        && !storage.exists(dataset.resolve(ManifestFile.NAME))) {
      storage.delete(data);
      storage.delete(dataset.resolve(ManifestFile.LOCK_NAME));
    }
  }

  public static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (Path child : children(path)) {
        deleteTree(child);
      }
    }
    Files.deleteIfExists(path);
  }

  static List<Path> children(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(directory)) {
      return children.toList();
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      if (!mayBeCommitted) {
        abandon();
      }
    }
  }
}
