package io.graphfeed.dataset.internal.commit;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.io.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock on committing to a dataset, for stores that have no file locks. Each writes a claim and
 * then lists the claims, so of two that overlap at least one sees the other, and withdraws.
 *
 * <p>An old claim may be a paused writer's, so it is passed over only once that writer can publish
 * nothing more.
 */
final class CommitClaim implements AutoCloseable {
  private static final String SUFFIX = ".commit";
  // After this long, a claim is taken to be a killed job's.
  private static final Duration LIFE = Duration.ofMinutes(5);
  private static final int ATTEMPTS = 7;
  private static final long FIRST_PAUSE_NANOS = 50_000_000;

  private final DatasetFolder folder;
  private final String name;
  private long takenAt;

  private CommitClaim(DatasetFolder folder, String runId) {
    this.folder = folder;
    this.name = runId + SUFFIX;
  }

  static CommitClaim take(DatasetFolder folder, String runId) throws IOException {
    CommitClaim claim = new CommitClaim(folder, runId);
    for (int attempt = 1; ; attempt++) {
      List<String> rivals = claim.tryToTake();
      if (rivals.isEmpty()) {
        return claim;
      }
      if (attempt == ATTEMPTS) {
        throw new GraphFeedException(
            ("another job is committing to %s; try again in %d minutes. Only if that fails too,"
                    + " make sure that the other job has ended, and delete %s")
                .formatted(folder.root(), LIFE.toMinutes(), claim.path(rivals.get(0))));
      }
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(FIRST_PAUSE_NANOS << attempt));
    }
  }

  private List<String> tryToTake() throws IOException {
    boolean taken = false;
    try {
      takenAt = System.nanoTime();
      folder.storage().write(path(name), new byte[0]);
      List<String> rivals = rivals();
      taken = rivals.isEmpty();
      return rivals;
    } finally {
      if (!taken) {
        close();
      }
    }
  }

  private List<String> rivals() throws IOException {
    List<Storage.Entry> claims =
        folder.storage().list(folder.resolve("data")).stream()
            .filter(entry -> entry.name().endsWith(SUFFIX))
            .toList();
    // Both times come from the store, so the machines' clocks need not agree.
    long now =
        claims.stream()
            .filter(claim -> claim.name().equals(name))
            .findAny()
            .orElseThrow(() -> new IOException("the store does not list a file just written"))
            .modified();
    List<String> rivals = new ArrayList<>();
    for (Storage.Entry claim : claims) {
      if (!claim.name().equals(name)
          && (now - claim.modified() < LIFE.toMillis()
              || !RootFile.revokeAll(folder, claim.name().replace(SUFFIX, "")))) {
        rivals.add(claim.name());
      }
    }
    return rivals;
  }

  /** Fails well before another writer could take this claim for a killed job's. */
  void checkHeld() {
    if (System.nanoTime() - takenAt > LIFE.toNanos() / 2) {
      throw new GraphFeedException(
          "the commit to " + folder.root() + " stalled for minutes; run the job again");
    }
  }

  private String path(String claim) {
    return folder.resolve("data/" + claim);
  }

  @Override
  public void close() throws IOException {
    folder.storage().delete(path(name));
  }
}
