package io.graphfeed.dataset.internal.disk;

import static io.graphfeed.dataset.internal.memory.SystemCalls.EAGAIN;
import static io.graphfeed.dataset.internal.memory.SystemCalls.EINTR;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.memory.SystemCalls;
import java.util.Arrays;

/**
 * Keeps several file reads in flight through Linux's native AIO, each in a numbered slot.
 * Containers often block io_uring, but seldom this. The layouts are those of {@code
 * linux/aio_abi.h}.
 */
final class AsyncReads implements AutoCloseable {
  private static final long PENDING = Long.MIN_VALUE;
  private static final int SUBMIT_BATCH = 32;

  // struct iocb. The other fields stay zero, which makes the operation IOCB_CMD_PREAD.
  private static final int BLOCK_BYTES = 64;
  private static final int BLOCK_DATA = 0;
  private static final int BLOCK_DESCRIPTOR = 20;
  private static final int BLOCK_ADDRESS = 24;
  private static final int BLOCK_SIZE = 32;
  private static final int BLOCK_OFFSET = 40;

  // struct io_event
  private static final int EVENT_BYTES = 32;
  private static final int EVENT_DATA = 0;
  private static final int EVENT_RESULT = 16;

  private final SystemCalls system;
  private final long[] results;
  private final HostBuffer memory;
  private final long blocks;
  private final long blockPointers;
  private final long events;
  private long context;
  private boolean refused;
  private int unsubmitted;
  private int inFlight;

  AsyncReads(SystemCalls system, int slots) {
    this.system = system;
    results = new long[slots];
    memory = new HostBuffer(SUBMIT_BATCH * (BLOCK_BYTES + 8L) + (long) slots * EVENT_BYTES);
    blocks = memory.address();
    blockPointers = blocks + (long) SUBMIT_BATCH * BLOCK_BYTES;
    events = blockPointers + SUBMIT_BATCH * 8L;
    for (long i = 0; i < SUBMIT_BATCH; i++) {
      Memory.putLong(blockPointers, i, blocks + i * BLOCK_BYTES);
    }
  }

  /** Whether the system has refused AIO. */
  boolean refused() {
    return refused;
  }

  /** Starts a read, at the latest when one is awaited. */
  void start(int slot, int descriptor, long offset, int bytes, long address) {
    long block = blocks + (long) unsubmitted * BLOCK_BYTES;
    Memory.putLong(block + BLOCK_DATA, 0, slot);
    Memory.putInt(block + BLOCK_DESCRIPTOR, 0, descriptor);
    Memory.putLong(block + BLOCK_ADDRESS, 0, address);
    Memory.putLong(block + BLOCK_SIZE, 0, bytes);
    Memory.putLong(block + BLOCK_OFFSET, 0, offset);
    results[slot] = PENDING;
    if (++unsubmitted == SUBMIT_BATCH) {
      submit();
    }
  }

  /** The bytes that a slot's read gave, or a negated {@code errno}. 0 if it never ran. */
  long await(int slot) {
    if (results[slot] == PENDING && unsubmitted > 0) {
      if (unsubmitted == 1 && inFlight == 0) {
        // The caller reads a lone request as fast itself, and may then never need a context.
        abandon();
      } else {
        submit();
      }
    }
    while (results[slot] == PENDING) {
      collect();
    }
    long result = results[slot];
    results[slot] = 0;
    return result;
  }

  private void submit() {
    if (context == 0 && !refused) {
      Memory.putLong(events, 0, 0);
      refused = system.ioSetup(results.length, events) < 0;
      context = Memory.getLong(events, 0);
    }
    int submitted = 0;
    while (submitted < unsubmitted && !refused) {
      long result =
          system.ioSubmit(context, unsubmitted - submitted, blockPointers + submitted * 8L);
      if (result > 0) {
        submitted += (int) result;
        inFlight += (int) result;
      } else if (result == -EAGAIN && inFlight > 0) {
        collect();
      } else if (result != -EINTR) {
        refused = true;
      }
    }
    unsubmitted = 0;
    if (refused) {
      abandon();
    }
  }

  private void collect() {
    long count = system.ioGetEvents(context, 1, results.length, events);
    for (long i = 0; i < count; i++) {
      long event = events + i * EVENT_BYTES;
      results[(int) Memory.getLong(event + EVENT_DATA, 0)] =
          Memory.getLong(event + EVENT_RESULT, 0);
      inFlight--;
    }
    if (count < 0 && count != -EINTR) {
      refused = true;
      abandon();
    }
  }

  /** Forgets every read. None writes to its buffer after this. */
  void abandon() {
    if (inFlight > 0) {
      destroyContext();
    }
    unsubmitted = 0;
    Arrays.fill(results, 0);
  }

  private void destroyContext() {
    if (context != 0) {
      system.ioDestroy(context);
      context = 0;
      inFlight = 0;
    }
  }

  @Override
  public void close() {
    destroyContext();
    memory.close();
  }
}
