package io.graphfeed.dataset.internal.memory;

import com.sun.jna.LastErrorException;
import com.sun.jna.Pointer;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.HostAllocator;
import io.graphfeed.dataset.internal.util.Sizes;
import java.nio.ByteBuffer;

/**
 * Zeroed, page-aligned memory outside the heap. A page takes RAM only once it is touched. One
 * thread uses it at a time, and its owner closes it.
 */
public final class HostBuffer implements AutoCloseable {
  /** Memory of this process alone: a forked child does not have it. */
  public static final HostAllocator PRIVATE =
      new HostAllocator() {
        @Override
        public long allocate(long bytes) {
          try {
            return Posix.mapAnonymous(bytes);
          } catch (LastErrorException e) {
            throw new GraphFeedException("cannot allocate " + Sizes.bytes(bytes) + " of RAM", e);
          }
        }

        @Override
        public void free(long address, long bytes) {
          Posix.munmap(address, bytes);
        }
      };

  private final HostAllocator allocator;
  private long address;
  private long capacity;

  public HostBuffer(long bytes) {
    this(bytes, PRIVATE);
  }

  public HostBuffer(long bytes, HostAllocator allocator) {
    this.allocator = allocator;
    reserve(Math.max(1, bytes), 0);
  }

  public long address() {
    return address;
  }

  public long capacity() {
    return capacity;
  }

  /** A part of the buffer, valid until it grows or is closed. */
  public ByteBuffer view(long offset, int bytes) {
    return viewAt(address + offset, bytes);
  }

  /** Any memory, in the host's byte order, for as long as its owner keeps it. */
  public static ByteBuffer viewAt(long address, int bytes) {
    return new Pointer(address).getByteBuffer(0, bytes);
  }

  /**
   * Makes room for {@code bytes}, keeping the first {@code keep}. It grows by at least half, so
   * that sizes which vary a little from batch to batch soon stop allocating.
   *
   * @return the address, which changes when the buffer grows
   */
  public long reserve(long bytes, long keep) {
    if (bytes > capacity) {
      long wanted = capacity == 0 ? bytes : bytes + bytes / 2;
      long rounded = Posix.inWholePages(wanted);
      long grown = allocator.allocate(rounded);
      Memory.copy(address, grown, keep);
      close();
      address = grown;
      capacity = rounded;
    }
    return address;
  }

  @Override
  public void close() {
    if (capacity != 0) {
      allocator.free(address, capacity);
      address = 0;
      capacity = 0;
    }
  }
}
