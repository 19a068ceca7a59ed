package io.graphfeed.preprocess;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.util.Internal;
import io.graphfeed.preprocess.internal.job.JobRunner;
import io.graphfeed.preprocess.internal.storage.DatasetLocations;
import java.nio.file.Path;

/** What a {@link Preprocess} job committed: where the dataset is, and what was left out of it. */
public final class PreprocessResult {
  private final JobRunner.Committed committed;

  PreprocessResult(JobRunner.Committed committed) {
    this.committed = committed;
  }

  /** The dataset's absolute path or URI. */
  public String location() {
    return committed.folder().root();
  }

  /** Throws unless the dataset is on a local or mounted file system. */
  public Path directory() {
    if (!committed.folder().isLocal()) {
      throw new GraphFeedException(location() + " is not local; use open() or location()");
    }
    return Path.of(location());
  }

  /** The edge rows that {@link MissingNodes#DROP} left out. */
  public long droppedEdges() {
    return committed.droppedEdges();
  }

  /** All rows that the dataset lacks at the user's request: dropped or rejected. */
  public long rejectedRows() {
    return manifest().rejectedRows();
  }

  /** The id of the run that the job committed. */
  public String runId() {
    return manifest().runId();
  }

  /**
   * Opens the job's own run, even if another has replaced it. A remote dataset's files are copied
   * as they are first used, which needs the session.
   */
  public GraphDataset open() {
    return DatasetLocations.open(committed.folder(), runId());
  }

  /**
   * The manifest that the job committed.
   *
   * @hidden
   */
  @Internal
  public Manifest manifest() {
    return committed.manifest();
  }
}
