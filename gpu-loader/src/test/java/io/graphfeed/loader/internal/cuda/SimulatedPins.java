package io.graphfeed.loader.internal.cuda;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cuda.cache.ResidentArray;
import io.graphfeed.loader.internal.cuda.driver.GatherKernel;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.driver.GpuMemoryException;
import io.graphfeed.loader.internal.cuda.driver.PinException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.stream.LongStream;
import jcuda.driver.CUstream;

/** The processes of {@link SimulatedPinsTest} that use pinned memory without a loader. */
final class SimulatedPins {
  private static final long CHUNK_BYTES = 8192;
  private static final int WORDS = 3000;
  private static final long BYTES = (long) Long.BYTES * WORDS;

  private SimulatedPins() {}

  public static void main(String[] arguments) throws IOException {
    try (GraphDataset data = GraphDataset.open(Path.of(arguments[0]));
        Gpu gpu = Gpu.open(0);
        Gpu.Entered unused = gpu.enter();
        Scope scope = new Scope()) {
      SimulatedRun.keepContext(0);
      StoredArray array = data.feature("f400");
      switch (arguments[1]) {
        case "chunks" -> copyAcrossChunks(gpu, scope);
        case "shared" -> scope.own(new ResidentArray(gpu, data, array, true, false));
        default -> move(gpu, data, array, arguments[1].equals("changeAndMove"));
      }
    } catch (PinException | GpuMemoryException e) {
      System.out.println("refused: " + e.getMessage());
    }
  }

  private static void copyAcrossChunks(Gpu gpu, Scope scope) {
    GpuMemory first = scope.own(GpuMemory.pinned(gpu, BYTES, CHUNK_BYTES));
    GpuMemory second = scope.own(GpuMemory.pinned(gpu, BYTES, CHUNK_BYTES));
    GpuMemory device = scope.own(GpuMemory.onDevice(gpu, BYTES, "words"));
    // The first word is also the number of rows to copy.
    LongStream.range(0, WORDS).forEach(i -> Memory.putLong(first.hostAddress(), i, WORDS - i));
    second.fill(device.fill(first, BYTES), BYTES);
    Memory.fill(first.hostAddress(), BYTES, (byte) 0);
    new GatherKernel(gpu, device.address(), WORDS).queue(second, first, Long.BYTES, new CUstream());
    GpuMemory.awaitDefaultStream();
    assertThat(LongStream.range(0, WORDS))
        .allMatch(i -> Memory.getLong(first.hostAddress(), i) == WORDS - i);
  }

  private static void move(Gpu gpu, GraphDataset data, StoredArray array, boolean changed)
      throws IOException {
    try (ResidentArray copy = new ResidentArray(gpu, data, array, false, true);
        FileChannel file = FileChannel.open(array.file(), WRITE)) {
      long first = firstWord(array);
      if (changed) {
        file.write(ByteBuffer.allocate(Long.BYTES), array.dataOffset());
      }
      gpu.memory().demand(gpu.freeBytes() + 1, "a model").close();
      assertThat(Memory.getLong(copy.memory().hostAddress(), 0)).isNotZero().isEqualTo(first);
    }
  }

  private static long firstWord(StoredArray array) throws IOException {
    try (FileChannel file = FileChannel.open(array.file())) {
      ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      file.read(word, array.dataOffset());
      return word.getLong(0);
    }
  }
}
