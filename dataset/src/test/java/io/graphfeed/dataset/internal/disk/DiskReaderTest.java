package io.graphfeed.dataset.internal.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskReaderTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 130, 400, 512, 516, 4200, 300_001, 5_000_003})
  void readsTheRowsAskedFor(int rowBytes) {
    int rows = Math.max(3, Math.min(300_007, 9_000_000 / rowBytes));
    RandomArray data = new RandomArray(directory, rows, rowBytes);
    try (DiskArray array = data.stored.openOnDisk(true);
        DiskReader reader = new DiskReader()) {
      assertThat(data.assertReads(reader, array)).isZero();
      data.assertReads(reader, array, rows - 1);
      data.assertReads(reader, array, rows - 1, 0, rows - 1, rows - 2);
      data.assertReads(reader, array, data.randomRows(rows / 200));
      data.assertReads(reader, array, data.randomRows(rows / 30));
      data.assertReads(reader, array, data.randomRows(rows));
      assertThat(data.assertReads(reader, array, data.allRows())).isEqualTo(data.stored.bytes());
    }
  }
}
