package io.graphfeed.dataset.internal.commit;

import io.graphfeed.dataset.internal.format.ManifestFile;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import java.io.IOException;

/**
 * The files at a dataset's root that each commit replaces. Its next content waits in the writer's
 * run until then.
 */
enum RootFile {
  MANIFEST(ManifestFile.NAME, ManifestFile.NAME),
  DGL_PREPROCESSED("preprocessed/metadata.yaml", "preprocessed.yaml"),
  DGL_RAW("metadata.yaml", "raw.yaml");

  static final String STAGED_PREFIX = "staged-";

  final String path;
  private final String stagedName;

  RootFile(String path, String stagedName) {
    this.path = path;
    this.stagedName = stagedName;
  }

  String in(DatasetFolder dataset) {
    return dataset.resolve(path);
  }

  String stagedBy(DatasetFolder dataset, String runId) {
    return dataset.resolve("data/" + runId + "/" + STAGED_PREFIX + stagedName);
  }

  void stage(DatasetFolder dataset, String runId, byte[] content) throws IOException {
    dataset.storage().write(stagedBy(dataset, runId), content);
    dataset.storage().flush(stagedBy(dataset, runId));
  }

  void publish(DatasetFolder dataset, String runId) throws IOException {
    dataset.storage().replace(stagedBy(dataset, runId), in(dataset));
  }

  /** Keeps a run from publishing anything more. False if the store cannot promise that. */
  static boolean revokeAll(DatasetFolder dataset, String runId) throws IOException {
    boolean revoked = true;
    for (RootFile file : values()) {
      revoked &= dataset.storage().revoke(file.stagedBy(dataset, runId), file.in(dataset));
    }
    return revoked;
  }
}
