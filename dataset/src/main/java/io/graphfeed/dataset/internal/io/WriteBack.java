package io.graphfeed.dataset.internal.io;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Keeps flushing large files while tasks fill them, so that the commit has little to wait for. */
final class WriteBack implements AutoCloseable {
  private static final long PAUSE_NANOS = 250_000_000;

  private final Storage storage;
  private final Set<String> files = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private @Nullable Thread thread;
  private volatile boolean stopping;
  private volatile @Nullable IOException failure;

  WriteBack(Storage storage) {
    this.storage = storage;
  }

  void watch(String file) {
    files.add(file);
    if (thread == null) {
      thread = new Thread(this::flushUntilStopped, "graphfeed-write-back");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void flushUntilStopped() {
    try {
      while (!stopping) {
        LockSupport.parkNanos(PAUSE_NANOS);
        for (String file : files) {
          if (!stopping) {
            storage.flush(file);
          }
        }
      }
    } catch (IOException e) {
      failure = e;
    } finally {
      ended.complete(null);
    }
  }

  /** Linux reports a failed write-back to one flush only, so the commit must hear of it here. */
  void finish() throws IOException {
    close();
    IOException seen = failure;
    if (seen != null) {
      throw seen;
    }
  }

  @Override
  public void close() {
    stopping = true;
    if (thread != null) {
      LockSupport.unpark(thread);
      ended.join();
    }
  }
}
