package io.graphfeed.dataset.internal.disk;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.format.BlockChecksums;
import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.memory.SystemCalls;
import io.graphfeed.dataset.internal.util.Scope;

/**
 * An array that stays on disk, for {@link DiskReader}s to read. It holds one descriptor.
 *
 * <p>Any thread may read it, but none while another closes it. Deleting or renaming over the file
 * leaves the old data in view. Changing it in place fails every later read.
 */
public final class DiskArray implements AutoCloseable {
  private final StoredArray stored;
  private final DiskFile file;

  private DiskArray(StoredArray stored, DiskFile file) {
    this.stored = stored;
    this.file = file;
  }

  /** The caller closes it. {@code verify} checks the checksums too, which reads the file once. */
  public static DiskArray open(StoredArray stored, boolean verify) {
    return open(stored, verify, new SystemCalls());
  }

  static DiskArray open(StoredArray stored, boolean verify, SystemCalls system) {
    CheckedFile expected = stored.checkedFile();
    Scope scope = new Scope();
    return scope.orClose(
        () -> {
          DiskFile file = new DiskFile(scope.own(expected.open()), system);
          if (verify && expected.isWhollyChecked()) {
            verify(file, new BlockChecksums(expected), system);
          } else if (verify) {
            expected.verify();
          }
          return new DiskArray(stored, file);
        });
  }

  private static void verify(DiskFile file, BlockChecksums checksums, SystemCalls system) {
    try (ReadQueue queue = new ReadQueue(system)) {
      long requested = 0;
      while (requested < file.bytes() || !queue.isEmpty()) {
        if (requested < file.bytes() && queue.hasRoom()) {
          queue.add(file, requested, ReadQueue.MAX_REQUEST_BYTES);
          requested += ReadQueue.MAX_REQUEST_BYTES;
        } else {
          queue.take(file);
          checksums.check(queue.takenData());
        }
      }
    }
    file.checkUnchanged();
  }

  public StoredArray stored() {
    return stored;
  }

  /**
   * Whether reads bypass the page cache. It turns false for good if a later read finds that the
   * system refuses direct or asynchronous I/O.
   */
  public boolean direct() {
    return file.direct();
  }

  DiskFile file() {
    return file;
  }

  @Override
  public void close() {
    file.close();
  }
}
