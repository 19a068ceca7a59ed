package io.graphfeed.dataset.internal.memory;

import com.sun.jna.LastErrorException;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.util.Sizes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A zeroed file in {@code java.io.tmpdir}, mapped for writing. It has no name there, so it goes
 * with the process however that ends.
 */
public final class ScratchFile implements AutoCloseable {
  private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(1 << 20).asReadOnlyBuffer();

  private final long bytes;
  private int descriptor = -1;
  private long address;

  public ScratchFile(long bytes) {
    this.bytes = bytes;
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      Path named = Files.createTempFile(folder, "graphfeed-", ".tmp");
      try {
        descriptor = Posix.open(named.toString(), Posix.O_RDWR);
      } finally {
        Files.delete(named);
      }
      long free = folder.toFile().getUsableSpace();
      if (free < bytes) {
        throw new IOException("only " + Sizes.bytes(free) + " are free");
      }
      writeZeros();
      address = Posix.mapForWriting(descriptor, bytes);
    } catch (IOException | LastErrorException e) {
      close();
      throw new GraphFeedException(
          ("cannot make a temporary file of %s in %s (%s); free some space there, or name another"
                  + " folder with -Djava.io.tmpdir")
              .formatted(Sizes.bytes(bytes), folder, e),
          e);
    }
  }

  // A store into a hole that the disk has no room for would be a signal, not an error.
  private void writeZeros() throws IOException {
    ByteBuffer zeros = ZEROS.duplicate();
    try (FileChannel channel = FileChannel.open(path(), StandardOpenOption.WRITE)) {
      for (long at = 0; at < bytes; ) {
        at += channel.write(zeros.clear().limit((int) Math.min(zeros.capacity(), bytes - at)), at);
      }
    }
  }

  /** Opens the file in this process, until it is closed. After that it may name another. */
  public synchronized Path path() {
    checkOpen();
    return Path.of("/dev/fd/" + descriptor);
  }

  public synchronized void checkOpen() {
    if (descriptor < 0) {
      throw new IllegalStateException("the temporary file is closed");
    }
  }

  public long address() {
    if (address == 0) {
      throw new IllegalStateException("the temporary file can no longer be written");
    }
    return address;
  }

  public synchronized void unmap() {
    if (address != 0) {
      Posix.munmap(address, bytes);
      address = 0;
    }
  }

  @Override
  public synchronized void close() {
    unmap();
    if (descriptor >= 0) {
      Posix.close(descriptor);
      descriptor = -1;
    }
  }
}
