package io.graphfeed.dataset.internal.disk;

import static io.graphfeed.dataset.internal.memory.SystemCalls.EAGAIN;
import static io.graphfeed.dataset.internal.memory.SystemCalls.EINTR;
import static io.graphfeed.dataset.internal.memory.SystemCalls.EINVAL;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.OpenFile;
import io.graphfeed.dataset.internal.memory.SystemCalls;
import java.io.EOFException;
import java.io.IOException;

/**
 * An open file that is read with {@code O_DIRECT} where the system allows that, and otherwise
 * through the page cache.
 */
final class DiskFile implements AutoCloseable {
  private static final int SECTOR = 512;
  private static final int PAGE = 4096;
  private static final long BTRFS = 0x9123683EL;

  private final OpenFile file;
  private final SystemCalls system;
  private final int alignment;
  private volatile boolean direct;

  DiskFile(OpenFile file, SystemCalls system) {
    this.file = file;
    this.system = system;
    system.disableReadahead(descriptor());
    direct = system.setDirect(descriptor(), true) == 0;
    // Btrfs does not refuse a read that is too finely aligned, but quietly buffers it.
    boolean sectors = direct && system.fileSystemType(descriptor()) != BTRFS && accepts(SECTOR);
    alignment = sectors ? SECTOR : PAGE;
    if (direct && alignment == PAGE && !accepts(PAGE)) {
      useBufferedReads();
    }
  }

  // Tries a direct read that is aligned to this unit only. It reads the header, which is no hole.
  private boolean accepts(int unit) {
    try (HostBuffer buffer = new HostBuffer(2 * PAGE)) {
      long result;
      do {
        result = system.pread(descriptor(), buffer.address() + unit, unit, unit % PAGE);
      } while (result == -EINTR);
      return result != -EINVAL;
    }
  }

  int descriptor() {
    return file.descriptor();
  }

  long bytes() {
    return file.bytes();
  }

  /** The power of two that a read's offset, size and address must be multiples of. */
  int alignment() {
    return alignment;
  }

  static long alignDown(long offset, int powerOfTwo) {
    return offset & -powerOfTwo;
  }

  boolean direct() {
    return direct;
  }

  synchronized void useBufferedReads() {
    if (direct) {
      system.setDirect(descriptor(), false);
      direct = false;
    }
  }

  /**
   * Finishes an aligned read whose first attempt gave {@code result}: a count of bytes, which is 0
   * if there was no attempt, or a negated {@code errno}.
   *
   * @return the bytes now at {@code address}, fewer than asked for only at the end of the file
   */
  int finishRead(long offset, int bytes, long address, long result) {
    int wanted = (int) Math.min(bytes, bytes() - offset);
    if (result < 0 && result != -EINTR && result != -EINVAL && result != -EAGAIN) {
      throw unreadable(new IOException(SystemCalls.describe(result)));
    }
    long done = Math.max(0, result);
    while (done < wanted) {
      boolean wasDirect = direct;
      long from = wasDirect ? alignDown(done, alignment) : done;
      long read = system.pread(descriptor(), address + from, bytes - from, offset + from);
      if (from + read > done) {
        done = from + read;
      } else if (wasDirect && (read == -EINVAL || read > 0)) {
        // Refused, or stuck inside a sector, where only a buffered read can resume.
        checkUnchanged();
        useBufferedReads();
      } else if (read != -EINTR) {
        throw unreadable(
            read == 0
                ? new EOFException("it ends early")
                : new IOException(SystemCalls.describe(read)));
      }
    }
    return wanted;
  }

  private DatasetException unreadable(IOException cause) {
    checkUnchanged();
    return DatasetException.ofRead(file.path(), cause);
  }

  void checkUnchanged() {
    file.checkOpen();
    file.checkUnchanged();
  }

  @Override
  public void close() {
    file.close();
  }
}
