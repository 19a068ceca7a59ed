package io.graphfeed.dataset.internal.disk;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.TinyDataset;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.memory.SystemCalls;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;

/** A feature of random bytes, and the oracle for reads of it. */
final class RandomArray {
  final StoredArray stored;
  private final int rowBytes;
  private final byte[] data;

  RandomArray(Path directory, int rows, int rowBytes) {
    this.rowBytes = rowBytes;
    data = new byte[rows * rowBytes];
    new Random(rowBytes).nextBytes(data);
    try (DatasetWriter writer = DatasetWriter.begin(directory, true)) {
      TinyDataset.fill(writer, 0, 1);
      ArrayTarget target = writer.feature("node", "n", "random", null, DType.UINT8, rows, rowBytes);
      try (PartWriter part = target.openAtRow(0)) {
        part.put(data, 0, data.length);
        writer.wrote(part.finish());
      }
      writer.commit("random", 0, Map.of());
    }
    stored = GraphDataset.open(directory).feature("random");
    try {
      // A write in the same tick of the clock as the last one would not show.
      Files.setLastModifiedTime(stored.file(), FileTime.fromMillis(0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  DiskArray open(boolean verify, SystemCalls system) {
    return DiskArray.open(stored, verify, system);
  }

  long[] rowsEvery(int step) {
    return LongStream.iterate(0, row -> row < stored.rows(), row -> row + step).toArray();
  }

  long[] randomRows(int count) {
    return new Random(count).longs(count, 0, stored.rows()).toArray();
  }

  /** Checks the rows, and that nothing else was written. Returns the bytes read. */
  long assertReads(DiskReader reader, DiskArray array, long... rows) {
    int count = rows.length;
    byte[] expected = new byte[(2 * count + 1) * rowBytes];
    try (HostBuffer rowList = new HostBuffer(8L * count);
        HostBuffer places = new HostBuffer(4L * count);
        HostBuffer target = new HostBuffer(expected.length)) {
      int[] placed = new int[count];
      Arrays.setAll(placed, i -> 2 * (count - i) - 1);
      for (int i = 0; i < count; i++) {
        Memory.putLong(rowList.address(), i, rows[i]);
        Memory.putInt(places.address(), i, placed[i]);
        System.arraycopy(data, (int) rows[i] * rowBytes, expected, placed[i] * rowBytes, rowBytes);
      }
      long bytes = reader.read(array, rowList.address(), places.address(), count, target.address());
      assertThat(target.view(0, expected.length).mismatch(ByteBuffer.wrap(expected)))
          .as("the first wrong byte")
          .isEqualTo(-1);
      assertThat(rowList.view(0, 8 * count).asLongBuffer()).isEqualTo(LongBuffer.wrap(rows));
      assertThat(places.view(0, 4 * count).asIntBuffer()).isEqualTo(IntBuffer.wrap(placed));
      return bytes;
    }
  }
}
