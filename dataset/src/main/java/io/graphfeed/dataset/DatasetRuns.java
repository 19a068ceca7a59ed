package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.commit.OutputFolder;
import io.graphfeed.dataset.internal.commit.RunFolders;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.util.Internal;
import java.nio.file.Path;
import java.util.List;

/**
 * Lists, restores and deletes the runs that a dataset keeps. {@link GraphDataset#open(Path,
 * String)} opens one, and {@code SparkRuns.at} gives this for a URI.
 */
public final class DatasetRuns {
  private final DatasetFolder folder;

  private DatasetRuns(DatasetFolder folder) {
    this.folder = folder;
  }

  public static DatasetRuns at(Path directory) {
    return new DatasetRuns(DatasetFolder.local(directory));
  }

  /**
   * For any file system.
   *
   * @hidden
   */
  @Internal
  public static DatasetRuns in(DatasetFolder folder) {
    return new DatasetRuns(folder);
  }

  /** The current run, and then the others, the last to be replaced first. */
  public List<DatasetRun> list() {
    List<Manifest> runs = RunFolders.readManifests(folder);
    return runs.stream()
        .map(run -> describe(run, run.runId().equals(runs.get(0).runId())))
        .toList();
  }

  private static DatasetRun describe(Manifest run, boolean current) {
    return new DatasetRun(
        run.runId(),
        current,
        run.topology().indptr().shape()[0] - 1,
        run.topology().indices().shape()[0],
        run.features().size(),
        run.tasks().size(),
        run.files().values().stream().mapToLong(Manifest.FileEntry::bytes).sum());
  }

  /** Makes a kept run the current one, for DGL too. It copies nothing, and every run stays. */
  public void restore(String runId) {
    OutputFolder.restore(folder, runId);
  }

  /** Deletes now what a commit that keeps this many replaced runs would delete. */
  public void keep(int count) {
    OutputFolder.trim(folder, count);
  }
}
