package io.graphfeed.dataset.internal.commit;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ManifestFile;
import io.graphfeed.dataset.internal.format.RunHistory;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.io.Storage;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes a run current, by replacing the manifest and GraphBolt's metadata at the dataset's root.
 */
final class Publisher {
  private final DatasetFolder dataset;
  private final Storage storage;
  private final String runId;
  private final GraphBoltPublisher graphBolt;
  private boolean mayHavePublished;
  private boolean published;

  Publisher(DatasetFolder dataset, String runId) {
    this.dataset = dataset;
    this.storage = dataset.storage();
    this.runId = runId;
    this.graphBolt = new GraphBoltPublisher(dataset);
  }

  /** Empty if there is none. */
  byte[] manifestNow() throws IOException {
    String file = RootFile.MANIFEST.in(dataset);
    return storage.exists(file) ? storage.read(file) : new byte[0];
  }

  /** A store can apply a request and still report a failure. */
  boolean mayHavePublished() {
    return mayHavePublished;
  }

  boolean hasPublished() {
    return published;
  }

  /** Makes {@code next} the dataset, unless the manifest is no longer the {@code expected} one. */
  void publish(RunHistory next, byte[] expected) throws IOException {
    byte[] content = ManifestFile.encode(next);
    // All that takes space is written before anything is replaced.
    RootFile.MANIFEST.stage(dataset, runId, content);
    graphBolt.stage(next.current(), runId);
    storage.flush(dataset.resolve("data/" + runId));
    storage.flush(dataset.resolve("data"));
    try (CommitClaim claim = claim()) {
      if (!Arrays.equals(manifestNow(), expected)) {
        throw overtaken();
      }
      if (claim != null) {
        claim.checkHeld();
      }
      graphBolt.withdraw();
      storage.flush(dataset.root());
      mayHavePublished = true;
      RootFile.MANIFEST.publish(dataset, runId);
      published = true;
      graphBolt.publish(next.current(), runId);
      storage.flush(dataset.root());
    } catch (IOException e) {
      recover(e, expected, content);
      throw e;
    }
    graphBolt.deleteRebuilt();
  }

  /** Gives DGL its files back if it can, and says so if the failure was another job's doing. */
  private void recover(IOException failure, byte[] expected, byte[] own) {
    byte[] now;
    try {
      now = manifestNow();
      repairGraphBolt();
    } catch (IOException | GraphFeedException e) {
      failure.addSuppressed(e);
      return;
    }
    if (!published && now.length > 0 && !Arrays.equals(now, expected) && !Arrays.equals(now, own)) {
      throw overtaken();
    }
  }

  /** Writes DGL's files for the current run if a stopped commit did not, and says if it had to. */
  boolean repairGraphBolt() throws IOException {
    byte[] content = manifestNow();
    RunHistory history = ManifestFile.parseIfSound(content).orElse(null);
    if (history == null || graphBolt.obstacle().isPresent()) {
      return false;
    }
    Manifest current = history.current();
    if (GraphBoltPublisher.faultIn(storage, dataset.root(), current).isEmpty()) {
      return false;
    }
    graphBolt.stage(current, runId);
    try (CommitClaim claim = claim()) {
      if (!Arrays.equals(manifestNow(), content)) {
        return false;
      }
      graphBolt.withdraw();
      graphBolt.publish(current, runId);
      storage.flush(dataset.root());
    }
    storage.delete(RootFile.DGL_RAW.stagedBy(dataset, current.runId()));
    return true;
  }

  /** A local folder is locked already. */
  private @Nullable CommitClaim claim() throws IOException {
    return dataset.isLocal() ? null : CommitClaim.take(dataset, runId);
  }

  private GraphFeedException overtaken() {
    return new GraphFeedException(
        "another job wrote %s while this one ran; its dataset is kept, and this one's is not"
            .formatted(dataset.root()));
  }
}
