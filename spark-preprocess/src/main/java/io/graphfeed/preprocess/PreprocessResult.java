package io.graphfeed.preprocess;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.util.Internal;
import io.graphfeed.preprocess.internal.storage.DatasetLocation;
import java.nio.file.Path;

/** A committed dataset. */
public final class PreprocessResult {
  private final DatasetLocation location;
  private final Manifest manifest;
  private final long droppedEdges;

  PreprocessResult(DatasetLocation location, Manifest manifest, long droppedEdges) {
    this.location = location;
    this.manifest = manifest;
    this.droppedEdges = droppedEdges;
  }

  /** The dataset's absolute path or URI. */
  public String location() {
    return location.toString();
  }

  /** Throws unless the dataset is on a local or mounted file system. */
  public Path directory() {
    return location
        .localPath()
        .orElseThrow(
            () -> new GraphFeedException(location + " is not local; use open() or location()"));
  }

  /** The edge rows that {@link MissingNodes#DROP} left out. */
  public long droppedEdges() {
    return droppedEdges;
  }

  /** All rows that the dataset lacks at the user's request: dropped or rejected. */
  public long rejectedRows() {
    return manifest.rejectedRows();
  }

  /** The id of the run that the job committed. */
  public String runId() {
    return manifest.runId();
  }

  /**
   * Opens the job's own run, even if another has replaced it. A remote dataset's files are copied
   * as they are first used, which needs the session.
   */
  public GraphDataset open() {
    return location.open(runId());
  }

  /**
   * For graphfeed's own modules.
   *
   * @hidden
   */
  @Internal
  public Manifest manifest() {
    return manifest;
  }
}
