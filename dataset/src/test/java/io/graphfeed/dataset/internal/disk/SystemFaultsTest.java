package io.graphfeed.dataset.internal.disk;

import static io.graphfeed.dataset.internal.memory.SystemCalls.EAGAIN;
import static io.graphfeed.dataset.internal.memory.SystemCalls.EINTR;
import static io.graphfeed.dataset.internal.memory.SystemCalls.EINVAL;
import static io.graphfeed.dataset.internal.memory.SystemCalls.ENOSYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.memory.SystemCalls;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SystemFaultsTest {
  private static final int EPERM = 1;
  private static final int EIO = 5;

  @TempDir Path directory;
  private RandomArray data;

  /** The real calls, with a hook on each read's result. It also counts the reads in flight. */
  private static class Faults extends SystemCalls {
    private final long[] addresses = new long[ReadQueue.DEPTH];
    private final long[] offsets = new long[ReadQueue.DEPTH];
    final Random random = new Random(1);
    boolean direct;
    long inFlight;

    @SuppressWarnings("UnusedVariable") // Overrides read the offset.
    long alter(long offset, long result) {
      return result;
    }

    // Spoils the bytes that the altered result says were not read.
    private long deliver(long address, long offset, long result) {
      long altered = alter(offset, result);
      long kept = Math.max(0, altered);
      Memory.fill(address + kept, Math.max(0, result - kept), (byte) 0x55);
      return altered;
    }

    @Override
    public long setDirect(int descriptor, boolean on) {
      direct = on;
      return super.setDirect(descriptor, on);
    }

    @Override
    public long pread(int descriptor, long address, long bytes, long offset) {
      return deliver(address, offset, super.pread(descriptor, address, bytes, offset));
    }

    @Override
    public long ioSubmit(long context, int count, long pointers) {
      long submitted = super.ioSubmit(context, count, pointers);
      for (int i = 0; i < submitted; i++) {
        long block = Memory.getLong(pointers, i);
        int slot = (int) Memory.getLong(block, 0);
        addresses[slot] = Memory.getLong(block, 3);
        offsets[slot] = Memory.getLong(block, 5);
        inFlight++;
      }
      return submitted;
    }

    @Override
    public long ioGetEvents(long context, int atLeast, int atMost, long events) {
      // A few at a time, so that a fault always finds others in flight.
      long count = super.ioGetEvents(context, atLeast, 3, events);
      for (long event = events; event < events + 32 * count; event += 32) {
        int slot = (int) Memory.getLong(event, 0);
        Memory.putLong(event, 2, deliver(addresses[slot], offsets[slot], Memory.getLong(event, 2)));
        inFlight--;
      }
      return count;
    }

    @Override
    public long ioDestroy(long context) {
      inFlight = 0;
      return super.ioDestroy(context);
    }
  }

  @BeforeEach
  void write() {
    data = new RandomArray(directory, 20_001, 400);
    try (DiskArray array = DiskArray.open(data.stored, true)) {
      assumeTrue(array.direct(), "the temporary folder has no direct, asynchronous I/O");
    }
  }

  @Test
  void resumesShortReads() {
    assertReads(
        true,
        new Faults() {
          @Override
          long alter(long offset, long result) {
            return Math.min(result, 4096 + random.nextInt(100_000));
          }
        });
  }

  @Test
  void buffersReadsThatKeepStoppingInsideASector() {
    assertReads(
        false,
        new Faults() {
          @Override
          long alter(long offset, long result) {
            return Math.min(result, direct ? 100 : 9999);
          }
        });
  }

  @Test
  void repeatsInterruptedAndPartlyAcceptedCalls() {
    assertReads(
        true,
        new Faults() {
          @Override
          long alter(long offset, long result) {
            return random.nextBoolean() ? -EINTR : result;
          }

          @Override
          public long ioSubmit(long context, int count, long pointers) {
            if (random.nextBoolean()) {
              return inFlight > 0 && random.nextBoolean() ? -EAGAIN : -EINTR;
            }
            return super.ioSubmit(context, 1 + random.nextInt(count), pointers);
          }

          @Override
          public long ioGetEvents(long context, int atLeast, int atMost, long events) {
            return random.nextBoolean()
                ? -EINTR
                : super.ioGetEvents(context, atLeast, atMost, events);
          }
        });
  }

  @Test
  void buffersWhereDirectIoIsRefusedAtOpen() {
    assertReads(
        false,
        new Faults() {
          @Override
          public long setDirect(int descriptor, boolean on) {
            return -EINVAL;
          }
        });
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1_000_000})
  void buffersWhereDirectReadsAreRefused(long fromOffset) {
    assertReads(
        false,
        new Faults() {
          @Override
          long alter(long offset, long result) {
            return direct && offset >= fromOffset ? -EINVAL : result;
          }
        });
  }

  @Test
  void alignsToPagesWhereSectorsAreRefused() {
    long oneRow =
        assertReads(
            true,
            new Faults() {
              @Override
              long alter(long offset, long result) {
                return offset % 4096 == 0 ? result : -EINVAL;
              }
            });
    assertThat(oneRow).isEqualTo(4096);
  }

  @Test
  void alignsToPagesOnBtrfs() {
    long oneRow =
        assertReads(
            true,
            new Faults() {
              @Override
              public long fileSystemType(int descriptor) {
                return 0x9123683EL;
              }
            });
    assertThat(oneRow).isEqualTo(4096);
  }

  @ParameterizedTest
  @ValueSource(ints = {ENOSYS, EPERM, EAGAIN})
  void buffersWhereAioIsRefused(int errno) {
    assertReads(
        false,
        new Faults() {
          @Override
          public long ioSetup(int depth, long contextAddress) {
            return -errno;
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void buffersWhereAioFailsWithReadsInFlight(boolean atSubmission) {
    assertReads(
        false,
        new Faults() {
          @Override
          public long ioSubmit(long context, int count, long pointers) {
            return atSubmission && inFlight > 0 ? -EPERM : super.ioSubmit(context, count, pointers);
          }

          @Override
          public long ioGetEvents(long context, int atLeast, int atMost, long events) {
            return atSubmission ? super.ioGetEvents(context, atLeast, atMost, events) : -EPERM;
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anIoErrorLeavesNothingInFlightAndTheReaderUsable(boolean direct) {
    var system =
        new Faults() {
          boolean broken = true;

          @Override
          long alter(long offset, long result) {
            return broken && offset > 1_000_000 ? -EIO : result;
          }
        };
    try (DiskArray array = data.open(false, system);
        DiskReader reader = new DiskReader(system)) {
      if (!direct) {
        array.file().useBufferedReads();
      }
      assertThatThrownBy(() -> data.assertReads(reader, array, data.rowsEvery(70)))
          .isInstanceOf(DatasetException.class)
          .hasMessageContainingAll(data.stored.file().toString(), SystemCalls.describe(-EIO));
      assertThat(system.inFlight).isZero();
      system.broken = false;
      data.assertReads(reader, array, data.randomRows(300));
      assertThat(array.direct()).isEqualTo(direct);
    }
  }

  /** Reads with and without verification. Returns the bytes that reading one row takes. */
  private long assertReads(boolean staysDirect, Faults system) {
    data.open(true, system).close();
    try (DiskArray array = data.open(false, system);
        DiskReader reader = new DiskReader(system)) {
      data.assertReads(reader, array, data.rowsEvery(70));
      data.assertReads(reader, array, data.rowsEvery(1));
      assertThat(array.direct()).isEqualTo(staysDirect);
      assertThat(system.inFlight).isZero();
      return data.assertReads(reader, array, 0);
    }
  }
}
