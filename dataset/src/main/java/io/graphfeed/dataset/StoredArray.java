package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.disk.DiskArray;
import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.NpyHeader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;

/** One {@code .npy} file of a dataset. It holds no resources until it is mapped. */
public final class StoredArray {
  private final CheckedFile file;
  private final NpyHeader header;

  StoredArray(CheckedFile file, Manifest.Array entry) {
    this.file = file;
    this.header = NpyHeader.padded(entry.dtype(), entry.shape());
  }

  public Path file() {
    return file.path();
  }

  public DType dtype() {
    return header.dtype();
  }

  public long[] shape() {
    return header.shape().clone();
  }

  public long rows() {
    return header.shape()[0];
  }

  public long rowBytes() {
    return header.rowBytes();
  }

  /** The size of the data, without the file's header. */
  public long bytes() {
    return header.dataBytes();
  }

  /**
   * Checks the file against its checksums, which reads it once, and maps it. The caller closes it.
   */
  public MappedArray map() {
    return map(true, false);
  }

  /**
   * For graphfeed's own modules; not public API. The caller closes it.
   *
   * @param verify whether to check the checksums as well as the size
   * @param random for a file larger than RAM: a fault then reads one page, not 2 MiB
   */
  public MappedArray map(boolean verify, boolean random) {
    return new MappedArray(this, file, verify, random);
  }

  /**
   * For graphfeed's own modules; not public API. The caller closes it.
   *
   * @param verify whether to check the checksums as well as the size, which reads the file once
   */
  public DiskArray openOnDisk(boolean verify) {
    return DiskArray.open(this, file, verify);
  }

  /**
   * Passes the data to {@code sink} in order, each chunk with its byte offset. A chunk is valid
   * during the call only. Damage may throw after its chunk was passed, so trust none until this
   * returns.
   */
  public void read(ObjLongConsumer<ByteBuffer> sink) {
    file.read(header.dataOffset(), sink);
  }

  void checkHeader() {
    NpyHeader found = file.npyHeader();
    if (!found.describe().equals(NpyHeader.padded(dtype().stored(), shape()).describe())
        || found.dataOffset() != header.dataOffset()
        || file.bytes() != header.dataOffset() + bytes()) {
      throw DatasetException.damaged(
          file(),
          "it holds %s in %d bytes, but the manifest says %s"
              .formatted(found.describe(), file.bytes(), header.describe()));
    }
  }

  @Override
  public String toString() {
    return header.describe();
  }
}
