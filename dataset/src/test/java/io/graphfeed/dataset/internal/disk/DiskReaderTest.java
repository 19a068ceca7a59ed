package io.graphfeed.dataset.internal.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskReaderTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 130, 400, 512, 516, 4200, 300_001, 5_000_003})
  void readsTheRowsAskedFor(int rowBytes) {
    int rows = Math.max(3, Math.min(700_001, 9_000_000 / rowBytes));
    RandomArray data = new RandomArray(directory, rows, rowBytes);
    try (DiskArray array = DiskArray.open(data.stored, true);
        DiskReader reader = new DiskReader()) {
      assertThat(data.assertReads(reader, array)).isZero();
      data.assertReads(reader, array, rows - 1);
      data.assertReads(reader, array, rows - 1, 0, rows - 1, rows - 2);
      data.assertReads(reader, array, data.randomRows(20));
      data.assertReads(reader, array, data.randomRows(rows / 30));
      data.assertReads(reader, array, data.randomRows(rows));
      assertThat(data.assertReads(reader, array, data.rowsEvery(1))).isEqualTo(data.stored.bytes());
    }
  }

  @Test
  void readsMoreRequestsThanTheQueueHolds() {
    RandomArray data = new RandomArray(directory, 50_000, 400);
    long[] rows = data.rowsEvery(70);
    try (DiskArray array = DiskArray.open(data.stored, true);
        DiskReader reader = new DiskReader()) {
      data.assertReads(reader, array, rows);
      assertThat(reader.requests()).isEqualTo(rows.length).isGreaterThan(2 * ReadQueue.DEPTH);
    }
  }

  @Test
  void mergesRowsAcrossSmallGapsOnly() {
    int page = 4096;
    long gap = DiskReader.MAX_GAP_BYTES / page;
    RandomArray data = new RandomArray(directory, 256, page);
    try (DiskArray array = DiskArray.open(data.stored, false);
        DiskReader reader = new DiskReader()) {
      assertThat(data.assertReads(reader, array, gap + 1, 0, 0)).isEqualTo((gap + 2) * page);
      assertThat(reader.requests()).isEqualTo(1);
      assertThat(data.assertReads(reader, array, gap + 2, 0, 0)).isEqualTo(2L * page);
      assertThat(reader.requests()).isEqualTo(3);
      data.assertReads(reader, array, data.rowsEvery(1));
      assertThat(reader.requests()).isEqualTo(3 + 256 * page / ReadQueue.MAX_REQUEST_BYTES);
    }
  }

  @Test
  void readersOnSeveralThreadsShareArrays() {
    RandomArray narrow = new RandomArray(directory.resolve("narrow"), 9000, 130);
    RandomArray wide = new RandomArray(directory.resolve("wide"), 1000, 4200);
    try (DiskArray first = DiskArray.open(narrow.stored, true);
        DiskArray second = DiskArray.open(wide.stored, true)) {
      IntStream.range(0, 4)
          .parallel()
          .forEach(
              thread -> {
                try (DiskReader reader = new DiskReader()) {
                  for (int count = thread; count < 200; count += 20) {
                    narrow.assertReads(reader, first, narrow.randomRows(count));
                    wide.assertReads(reader, second, wide.randomRows(count));
                  }
                }
              });
    }
  }

  @Test
  void refusesToReadAfterAClose() {
    RandomArray data = new RandomArray(directory, 10, 400);
    DiskArray array = DiskArray.open(data.stored, true);
    DiskReader reader = new DiskReader();
    array.close();
    assertThatThrownBy(() -> data.assertReads(reader, array, 1))
        .hasMessageEndingWith(".npy is closed");
    reader.close();
    assertThatThrownBy(() -> data.assertReads(reader, array, 1)).hasMessage("the reader is closed");
  }

  @Test
  void allocatesNothingPerCall() {
    RandomArray data = new RandomArray(directory, 4000, 400);
    long[] wanted = data.rowsEvery(100);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (DiskArray array = DiskArray.open(data.stored, false);
        DiskReader reader = new DiskReader();
        HostBuffer rows = new HostBuffer(8L * wanted.length);
        HostBuffer places = new HostBuffer(4L * wanted.length);
        HostBuffer target = new HostBuffer(400)) {
      for (int i = 0; i < wanted.length; i++) {
        Memory.putLong(rows.address(), i, wanted[i]);
      }
      // The least of several calls, because loading and compiling code allocates now and then.
      long least = Long.MAX_VALUE;
      for (int call = 0; call < 20; call++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        reader.read(array, rows.address(), places.address(), wanted.length, target.address());
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }
      assertThat(least).isZero();
    }
  }
}
