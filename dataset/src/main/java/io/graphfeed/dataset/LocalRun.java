package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.format.DatasetContents;
import io.graphfeed.dataset.internal.format.FileOrigin;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ManifestFile;
import io.graphfeed.dataset.internal.format.ReadOnlyStorage;
import io.graphfeed.dataset.internal.format.RunHistory;
import io.graphfeed.dataset.internal.graphbolt.DglDataset;
import io.graphfeed.dataset.internal.io.PosixStorage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a run in a local folder, and the files of that run. */
final class LocalRun {
  private static final ReadOnlyStorage STORE = PosixStorage.INSTANCE;

  private LocalRun() {}

  /** {@code runId} is null for the current run. */
  static DatasetContents contentsOf(Path directory, @Nullable String runId) {
    String root = directory.toString();
    if (DglDataset.isAt(directory)) {
      DatasetContents contents = DglDataset.read(directory);
      String only = contents.manifest().runId();
      if (runId != null && !runId.equals(only)) {
        throw RunHistory.notKept(root, runId, List.of(only));
      }
      return contents;
    }
    Manifest manifest =
        runId == null
            ? ManifestFile.read(directory)
            : STORE.readHistory(root).manifestOf(runId, STORE, root);
    return DatasetContents.of(manifest, path -> file(directory, manifest, path));
  }

  static CheckedFile file(Path directory, Manifest manifest, String path) {
    return CheckedFile.of(directory, manifest, path)
        .from(new InPlace(directory, manifest.runId(), path));
  }

  /** Tells a file that went with its run from a damaged dataset's. */
  private record InPlace(Path directory, String runId, String path) implements FileOrigin {
    @Override
    public void fetch() {
      if (!Files.exists(directory.resolve(path))) {
        RunHistory.checkStillKept(STORE, directory.toString(), runId);
      }
    }

    @Override
    public boolean discardCopy() {
      return false;
    }
  }
}
