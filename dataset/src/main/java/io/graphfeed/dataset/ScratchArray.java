package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.format.NpyHeader;
import io.graphfeed.dataset.internal.memory.ScratchFile;
import io.graphfeed.dataset.internal.util.Internal;

/**
 * An array in a temporary file, so that it can be mapped, pinned, uploaded or left on disk like any
 * other.
 *
 * @hidden
 */
@Internal
public final class ScratchArray implements AutoCloseable {
  private final NpyHeader layout;
  private final ScratchFile file;

  private ScratchArray(NpyHeader layout) {
    this.layout = layout;
    this.file = new ScratchFile(layout.dataOffset() + layout.dataBytes());
  }

  /**
   * The caller closes it.
   *
   * @throws GraphFeedException if the temporary folder has no room
   */
  public static ScratchArray create(DType dtype, long... shape) {
    return new ScratchArray(NpyHeader.padded(dtype, shape));
  }

  /** The first element. All are zero at first, and writable until the array is finished. */
  public long address() {
    return file.address() + layout.dataOffset();
  }

  /** Ends the writing, for an array that the dataset's shared resources own. */
  public StoredArray finish() {
    return finish(false);
  }

  /** Ends the writing, for an array that is {@linkplain StoredArray#isTemporary temporary}. */
  public StoredArray finishTemporary() {
    return finish(true);
  }

  private StoredArray finish(boolean temporary) {
    file.unmap();
    int start = layout.dataOffset();
    CheckedFile data = CheckedFile.unchecked(file.path(), start + layout.dataBytes(), start);
    return new StoredArray(
        new ArrayRegion(data, layout.dtype(), layout.shape(), start, null),
        temporary,
        file::checkOpen);
  }

  /** Deletes it. What has already mapped or opened the finished array can go on reading. */
  @Override
  public void close() {
    file.close();
  }
}
