package io.graphfeed.dataset.internal.disk;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.SystemCalls;
import io.graphfeed.dataset.internal.util.Scope;
import java.nio.ByteBuffer;

/**
 * A queue of file reads that run in parallel and are taken in the order in which they were added.
 * That order lets reads of any size share one circular buffer.
 */
final class ReadQueue implements AutoCloseable {
  static final int MAX_REQUEST_BYTES = 256 << 10;
  static final int DEPTH = 256;
  private static final int BUFFER_BYTES = 4 << 20;

  private final SystemCalls system;
  private final Scope scope = new Scope();
  private final HostBuffer buffer;
  private final AsyncReads async;
  private final long[] offsets = new long[DEPTH];
  private final int[] sizes = new int[DEPTH];
  // Positions only grow, and wrap around the buffer when they become addresses.
  private final long[] positions = new long[DEPTH];
  private long freePosition;
  private long added;
  private long taken;
  private int takenSlot;

  ReadQueue(SystemCalls system) {
    this.system = system;
    buffer = scope.own(new HostBuffer(BUFFER_BYTES));
    async = scope.orClose(() -> scope.own(new AsyncReads(system, DEPTH)));
  }

  boolean isEmpty() {
    return added == taken;
  }

  /** Whether one more request of any size fits, even if it must skip the end of the buffer. */
  boolean hasRoom() {
    return isEmpty()
        || (added - taken < DEPTH
            && freePosition - positions[slot(taken)] <= BUFFER_BYTES - 2L * MAX_REQUEST_BYTES);
  }

  /** Adds an aligned read that starts inside the file. This may overwrite the one last taken. */
  void add(DiskFile file, long offset, int bytes) {
    int descriptor = file.descriptor();
    if (isEmpty() || freePosition % BUFFER_BYTES + bytes > BUFFER_BYTES) {
      freePosition += Math.floorMod(-freePosition, BUFFER_BYTES);
    }
    int slot = slot(added++);
    offsets[slot] = offset;
    sizes[slot] = bytes;
    positions[slot] = freePosition;
    freePosition += bytes;
    if (async.refused() && file.direct()) {
      // One direct read at a time would leave the disk mostly idle.
      file.useBufferedReads();
    }
    if (file.direct()) {
      async.start(slot, descriptor, offset, bytes, address(slot));
    } else {
      system.prefetch(descriptor, offset, bytes);
    }
  }

  /** Waits for the oldest read, and removes it. */
  void take(DiskFile file) {
    int slot = slot(taken++);
    sizes[slot] = file.finishRead(offsets[slot], sizes[slot], address(slot), async.await(slot));
    takenSlot = slot;
  }

  long takenOffset() {
    return offsets[takenSlot];
  }

  int takenBytes() {
    return sizes[takenSlot];
  }

  long takenAddress() {
    return address(takenSlot);
  }

  ByteBuffer takenData() {
    return buffer.view(takenAddress() - buffer.address(), takenBytes());
  }

  /** The number of reads ever added. */
  long requests() {
    return added;
  }

  /** Drops the reads that were not taken, and waits for those in flight. */
  void clear() {
    if (!isEmpty()) {
      async.abandon();
      taken = added;
    }
  }

  private static int slot(long request) {
    return (int) (request % DEPTH);
  }

  private long address(int slot) {
    return buffer.address() + positions[slot] % BUFFER_BYTES;
  }

  @Override
  public void close() {
    scope.close();
  }
}
