package io.graphfeed.dataset.internal.memory;

import com.sun.jna.LastErrorException;
import io.graphfeed.dataset.GraphFeedException;

/** A whole, non-empty file mapped read-only at one address. */
public final class MappedFile implements AutoCloseable {
  private final long bytes;
  private long address;

  /** With {@code random}, a fault reads one page and nothing ahead of it. */
  public MappedFile(OpenFile file, boolean random) {
    this.bytes = file.bytes();
    try {
      this.address = Posix.mapFile(file.descriptor(), bytes, random);
    } catch (LastErrorException e) {
      throw new GraphFeedException("cannot map " + file.path() + ": " + e.getMessage(), e);
    }
  }

  public long address() {
    if (address == 0) {
      throw new IllegalStateException("the mapping is closed");
    }
    return address;
  }

  @Override
  public synchronized void close() {
    if (address != 0) {
      Posix.munmap(address, bytes);
      address = 0;
    }
  }
}
