package io.graphfeed.dataset.internal.memory;

import com.sun.jna.LastErrorException;
import com.sun.jna.Platform;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;

/**
 * A {@code flock} on a file or folder. Unlike Java's file locks, it belongs to this object and not
 * to the process, so it also excludes other threads. The kernel drops it if the process dies.
 */
public final class PathLock implements AutoCloseable {
  private static final int SHARED = 1;
  private static final int EXCLUSIVE = 2;
  private static final int NO_WAIT = 4;
  private static final int UNLOCK = 8;
  private static final int EWOULDBLOCK = Platform.isLinux() ? 11 : 35;
  private static final long POLL_MILLIS = 20;

  private final Path path;
  private final int descriptor;
  private boolean closed;

  /** Opens a path that exists, and does not lock it yet. */
  public PathLock(Path path) throws IOException {
    this.path = path;
    try {
      this.descriptor = Posix.open(path.toString(), Posix.O_RDONLY);
    } catch (LastErrorException e) {
      throw new IOException("cannot open " + path + ": " + e.getMessage(), e);
    }
  }

  public boolean tryExclusive() throws IOException {
    return attempt(EXCLUSIVE);
  }

  public void awaitExclusive() throws IOException {
    awaitExclusive(() -> {});
  }

  /** {@code meanwhile} runs between attempts, and may throw to end the wait. */
  public void awaitExclusive(Runnable meanwhile) throws IOException {
    await(EXCLUSIVE, meanwhile);
  }

  public void awaitShared() throws IOException {
    await(SHARED, () -> {});
  }

  // It polls, since an interrupt cannot end a wait in the kernel.
  private void await(int mode, Runnable meanwhile) throws IOException {
    try {
      while (!attempt(mode)) {
        meanwhile.run();
        Thread.sleep(POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for " + path);
    }
  }

  private boolean attempt(int mode) throws IOException {
    try {
      Posix.flock(descriptor, mode | NO_WAIT);
      return true;
    } catch (LastErrorException e) {
      if (e.getErrorCode() == EWOULDBLOCK) {
        return false;
      }
      throw new IOException("cannot lock " + path + ": " + e.getMessage(), e);
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      // Closing alone would leave it locked while a forked child has the descriptor.
      try {
        Posix.flock(descriptor, UNLOCK);
      } catch (LastErrorException e) {
        // A file system that cannot lock has nothing to unlock.
      }
      Posix.close(descriptor);
    }
  }
}
