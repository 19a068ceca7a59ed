package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.memory.Elements;
import io.graphfeed.dataset.internal.memory.MappedFile;
import io.graphfeed.dataset.internal.memory.OpenFile;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.Objects;

/**
 * An array of any size, mapped read-only and contiguously. Elements are numbered in row-major
 * order.
 *
 * <p>Any thread may read it, but none while another closes it. Deleting or renaming over the file
 * leaves the old data in view. Changing it in place does not: see {@link #checkUnchanged}.
 */
public final class MappedArray implements AutoCloseable {
  private final StoredArray stored;
  private final OpenFile file;
  private final MappedFile mapping;
  private final long length;

  MappedArray(StoredArray stored, ArrayRegion expected, boolean verify, boolean random) {
    this.stored = stored;
    this.length = stored.bytes() / stored.dtype().bytes();
    // Opened first, so that a change during the verification counts as a change.
    Scope scope = new Scope();
    this.file = scope.own(expected.file().open());
    this.mapping =
        scope.orClose(
            () -> {
              if (verify) {
                expected.verify();
              }
              return new MappedFile(file, random);
            });
  }

  public StoredArray stored() {
    return stored;
  }

  /** The number of elements. */
  public long length() {
    return length;
  }

  /** The address of the first element. */
  public long address() {
    return mapping.address() + stored.dataOffset();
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
    file.checkUnchanged();
  }

  @Override
  public void close() {
    mapping.close();
    file.close();
  }
}
