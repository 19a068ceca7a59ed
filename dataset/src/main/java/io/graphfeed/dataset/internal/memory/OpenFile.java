package io.graphfeed.dataset.internal.memory;

import com.sun.jna.LastErrorException;
import io.graphfeed.dataset.DatasetException;
import java.io.File;
import java.nio.file.Path;

/** A read-only file descriptor that notices when its file is changed in place. */
public final class OpenFile implements AutoCloseable {
  private final Path path;
  private final int descriptor;
  // Names the open file itself, whatever happens to its path.
  private final File opened;
  private final long bytes;
  private final long modified;
  private volatile boolean closed;

  public OpenFile(Path path) {
    this.path = path;
    try {
      this.descriptor = Posix.open(path.toString(), Posix.O_RDONLY);
    } catch (LastErrorException e) {
      throw DatasetException.ofRead(path, e);
    }
    this.opened = new File("/dev/fd/" + descriptor);
    this.bytes = opened.length();
    this.modified = opened.lastModified();
  }

  public Path path() {
    return path;
  }

  public int descriptor() {
    checkOpen();
    return descriptor;
  }

  /** Throws once it is closed, when the descriptor's number may belong to another file. */
  public void checkOpen() {
    if (closed) {
      throw new IllegalStateException(path + " is closed");
    }
  }

  /** The size when it was opened. */
  public long bytes() {
    return bytes;
  }

  /** Throws if the file was truncated or written to since it was opened. Allocates nothing. */
  public void checkUnchanged() {
    if (opened.length() != bytes || opened.lastModified() != modified) {
      throw DatasetException.damaged(path, "the file changed while it was open");
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      Posix.close(descriptor);
    }
  }
}
