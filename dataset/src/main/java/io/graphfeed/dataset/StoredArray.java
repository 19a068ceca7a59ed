package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.ArraySource;
import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.format.MemoryRegion;
import io.graphfeed.dataset.internal.format.NpyHeader;
import io.graphfeed.dataset.internal.util.Internal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** One array of a dataset. It holds no resources until it is mapped. */
public final class StoredArray {
  private final ArraySource source;
  private final NpyHeader header;
  private final boolean temporary;
  private final long rowBytes;
  private final Runnable checkExists;

  StoredArray(ArraySource source) {
    this(source, source instanceof MemoryRegion, () -> {});
  }

  StoredArray(ArraySource source, boolean temporary, Runnable checkExists) {
    this.source = source;
    this.header = source.layout();
    this.rowBytes = header.rowBytes();
    this.temporary = temporary;
    this.checkExists = checkExists;
  }

  /**
   * A caller's own file.
   *
   * @hidden
   */
  @Internal
  public static StoredArray temporary(ArrayRegion region) {
    return new StoredArray(region, true, () -> {});
  }

  /**
   * A part of one of a dataset's arrays.
   *
   * @hidden
   */
  @Internal
  public static StoredArray part(ArraySource source) {
    return new StoredArray(source, false, () -> {});
  }

  /** Whether it lives only as long as a loader or a user's handle, and not as the dataset does. */
  public boolean isTemporary() {
    return temporary;
  }

  /**
   * Whether it is in this process's memory, and has no file.
   *
   * @hidden
   */
  @Internal
  public boolean isInMemory() {
    return source instanceof MemoryRegion;
  }

  /**
   * Whether both are the same bytes of a caller's memory, under whatever names.
   *
   * @hidden
   */
  @Internal
  public boolean sharesMemoryWith(@Nullable StoredArray other) {
    return source instanceof MemoryRegion own
        && other != null
        && other.source instanceof MemoryRegion memory
        && own.address() == memory.address()
        && bytes() == other.bytes();
  }

  /**
   * What messages call it.
   *
   * @hidden
   */
  @Internal
  public String name() {
    return source instanceof MemoryRegion memory ? memory.name() : file().getFileName().toString();
  }

  /**
   * Where it is in its file.
   *
   * @hidden
   */
  @Internal
  public ArrayRegion region() {
    if (source instanceof ArrayRegion region) {
      return region;
    }
    throw new IllegalStateException(name() + " is in memory, and has no file");
  }

  /** Of a remote dataset, this is the copy, which exists once the array has been read. */
  public Path file() {
    return region().file().path();
  }

  /**
   * The same in every process of a host, by whatever path it reads the file, until the file
   * changes.
   *
   * @hidden
   */
  @Internal
  public String hostName() {
    return "%s %d %d".formatted(region().file().version(), dataOffset(), bytes());
  }

  /** Where the first element is in the file: at 4,096, unless DGL wrote it. */
  public long dataOffset() {
    return region().dataOffset();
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
    return rowBytes;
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
   * The caller closes it.
   *
   * @param verify whether to check the checksums as well as the size
   * @param random for a file larger than RAM: a fault then reads one page, not 2 MiB
   * @hidden
   */
  @Internal
  public MappedArray map(boolean verify, boolean random) {
    checkExists.run();
    return new MappedArray(this, source, verify, random);
  }

  /**
   * The file with its expected size and checksums.
   *
   * @hidden
   */
  @Internal
  public CheckedFile checkedFile() {
    checkExists.run();
    return region().file();
  }

  /**
   * Passes the data to {@code sink} in order, each chunk with its byte offset. A chunk is valid
   * during the call only. Damage may throw after its chunk was passed, so trust none until this
   * returns.
   */
  public void read(ObjLongConsumer<ByteBuffer> sink) {
    checkExists.run();
    source.read(sink);
  }

  // Each loader of a graph in memory has a dataset of its own, and they share the arrays' copies.
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (source instanceof MemoryRegion own
            && other instanceof StoredArray array
            && array.source instanceof MemoryRegion memory
            && own.key().equals(memory.key()));
  }

  @Override
  public int hashCode() {
    return source instanceof MemoryRegion own
        ? own.key().hashCode()
        : System.identityHashCode(this);
  }

  @Override
  public String toString() {
    return header.describe();
  }
}
