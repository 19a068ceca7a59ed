package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.format.DatasetContents;
import io.graphfeed.dataset.internal.format.FileOrigin;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ReadOnlyStorage;
import io.graphfeed.dataset.internal.format.RunHistory;
import io.graphfeed.dataset.internal.graphbolt.DglDataset;
import io.graphfeed.dataset.internal.io.PosixStorage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the manifest of one run of a local dataset, and finds that run's files. */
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
    Manifest manifest = STORE.readHistory(root).manifestOf(runId, STORE, root);
    return new DatasetContents(
        manifest,
        array -> ArrayRegion.ofPaddedNpy(file(directory, manifest, array.path()), array),
        manifest.files().keySet().stream().map(path -> file(directory, manifest, path)).toList());
  }

  /** If the file is missing because a later commit dropped its run, the error says so. */
  static CheckedFile file(Path directory, Manifest manifest, String path) {
    FileOrigin inPlace =
        () -> {
          if (!Files.exists(directory.resolve(path))) {
            RunHistory.checkStillKept(STORE, directory.toString(), manifest.runId());
          }
        };
    return CheckedFile.of(directory, manifest, path).from(inPlace);
  }
}
