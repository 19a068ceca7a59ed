package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.commit.GraphBoltPublisher;
import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.format.DatasetContents;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ReadOnlyStorage;
import io.graphfeed.dataset.internal.io.PosixStorage;
import io.graphfeed.dataset.internal.remote.RemoteDataset;
import io.graphfeed.dataset.internal.util.Internal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The result of checking a whole dataset: every checksum, then the structure of its arrays. */
public final class Verification {
  private final List<DatasetException> problems = new ArrayList<>();
  private int fileCount;
  private long byteCount;

  private Verification() {}

  /** Reads the dataset and reports what is wrong with it, instead of throwing. */
  public static Verification of(Path directory) {
    return of(directory, null);
  }

  /**
   * The same, for one of the runs that it keeps.
   *
   * @param runId null for the current one
   */
  public static Verification of(Path directory, @Nullable String runId) {
    Verification result = new Verification();
    result.attempt(() -> result.check(directory.toAbsolutePath(), runId));
    return result;
  }

  /**
   * Checks the store's bytes, not this host's copies, and copies only the arrays whose structure it
   * checks.
   *
   * @hidden
   */
  @Internal
  public static Verification ofRemote(Supplier<RemoteDataset> opener) {
    Verification result = new Verification();
    result.attempt(() -> result.check(opener.get()));
    return result;
  }

  private void check(RemoteDataset remote) {
    try (GraphDataset data = GraphDataset.open(remote)) {
      checkGraphBolt(remote.store(), remote.uri(), data.manifest());
      for (var file : data.manifest().files().entrySet()) {
        attempt(() -> remote.verifyInStore(file.getKey()));
        fileCount++;
        byteCount += file.getValue().bytes();
      }
      if (passed()) {
        StructureCheck.run(data);
      }
    }
  }

  private void check(Path directory, @Nullable String runId) {
    DatasetContents contents = LocalRun.contentsOf(directory, runId);
    if (!contents.writtenByDgl()) {
      checkGraphBolt(PosixStorage.INSTANCE, directory.toString(), contents.manifest());
    }
    Set<Path> counted = new HashSet<>();
    for (CheckedFile file : contents.files()) {
      attempt(file::verify);
      if (counted.add(file.path())) {
        fileCount++;
        byteCount += file.bytes();
      }
    }
    if (passed()) {
      try (GraphDataset data = new GraphDataset(directory, contents, null)) {
        StructureCheck.run(data);
      }
    }
  }

  /** GraphBolt's metadata is of the current run only. */
  private void checkGraphBolt(ReadOnlyStorage store, String root, Manifest manifest) {
    if (store.readManifest(root).runId().equals(manifest.runId())) {
      GraphBoltPublisher.faultIn(store, root, manifest).ifPresent(problems::add);
    }
  }

  private void attempt(Runnable check) {
    try {
      check.run();
    } catch (DatasetException problem) {
      problems.add(problem);
    }
  }

  public boolean passed() {
    return problems.isEmpty();
  }

  /** One entry for each damaged file. */
  public List<DatasetException> problems() {
    return List.copyOf(problems);
  }

  public int fileCount() {
    return fileCount;
  }

  public long byteCount() {
    return byteCount;
  }
}
