package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.ArraySource;
import io.graphfeed.dataset.internal.format.MemoryRegion;
import io.graphfeed.dataset.internal.memory.Elements;
import io.graphfeed.dataset.internal.memory.HugePages;
import io.graphfeed.dataset.internal.memory.MappedFile;
import io.graphfeed.dataset.internal.memory.OpenFile;
import io.graphfeed.dataset.internal.util.Internal;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An array of any size, mapped read-only and contiguously. Elements are numbered in row-major
 * order.
 *
 * <p>Any thread may read it, but none while another closes it. Deleting or renaming over the file
 * leaves the old data in view. Changing it in place does not: see {@link #checkUnchanged}.
 */
public final class MappedArray implements AutoCloseable {
  private final StoredArray stored;
  private final long length;
  private final Scope scope = new Scope();
  private final @Nullable OpenFile file;
  private final long address;
  private final boolean paged;
  private boolean closed;

  MappedArray(StoredArray stored, ArraySource source, boolean verify, boolean random) {
    this.stored = stored;
    this.paged = random && source instanceof ArrayRegion;
    this.length = stored.bytes() / stored.dtype().bytes();
    if (source instanceof ArrayRegion expected) {
      // Opened first, so that a change during the verification counts as a change.
      OpenFile opened = scope.own(expected.file().open());
      this.file = opened;
      this.address =
          scope.orClose(
              () -> {
                if (verify) {
                  expected.verify();
                }
                return scope.own(new MappedFile(opened, random)).address() + expected.dataOffset();
              });
    } else {
      this.file = null;
      this.address = ((MemoryRegion) source).address();
      HugePages.collapse(address, stored.bytes());
    }
  }

  public StoredArray stored() {
    return stored;
  }

  /**
   * Whether its pages are read one by one as they are needed.
   *
   * @hidden
   */
  @Internal
  public boolean isPaged() {
    return paged;
  }

  /** The number of elements. */
  public long length() {
    return length;
  }

  /** The address of the first element. */
  public long address() {
    if (closed) {
      throw new IllegalStateException("the mapping is closed");
    }
    return address;
  }

  /** An element of an integer array. */
  public long getLong(long index) {
    return Elements.getLong(stored.dtype(), address(), Objects.checkIndex(index, length));
  }

  public double getDouble(long index) {
    return Elements.getDouble(stored.dtype(), address(), Objects.checkIndex(index, length));
  }

  /** Throws if the file was truncated or written to since it was mapped. Allocates nothing. */
  public void checkUnchanged() {
    if (file != null) {
      file.checkUnchanged();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    scope.close();
  }
}
