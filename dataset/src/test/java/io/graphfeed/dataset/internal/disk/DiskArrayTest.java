package io.graphfeed.dataset.internal.disk;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DatasetException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskArrayTest {
  @TempDir Path directory;
  private RandomArray data;
  private Path file;

  @BeforeEach
  void write() {
    data = new RandomArray(directory, 5000, 400);
    file = data.stored.file();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1_000_001, 4096 + 5000 * 400 - 1})
  void truncationFailsTheNextRead(long length) throws IOException {
    try (DiskArray array = DiskArray.open(data.stored, true);
        DiskReader reader = new DiskReader()) {
      truncate(length);
      assertRefused(() -> data.assertReads(reader, array, data.rowsEvery(1)), "changed");
      assertRefused(() -> data.assertReads(reader, array, 0), "changed");
    }
  }

  @Test
  void aWriteInPlaceFailsTheNextRead() throws IOException {
    try (DiskArray array = DiskArray.open(data.stored, true);
        DiskReader reader = new DiskReader()) {
      flipBit(4096);
      assertRefused(() -> data.assertReads(reader, array, 0), "changed");
    }
  }

  @Test
  void keepsTheOldDataOfAReplacedOrDeletedFile() throws IOException {
    try (DiskArray array = DiskArray.open(data.stored, true);
        DiskReader reader = new DiskReader()) {
      Files.move(Files.write(directory.resolve("other"), new byte[9]), file, REPLACE_EXISTING);
      data.assertReads(reader, array, data.randomRows(50));
      Files.delete(file);
      data.assertReads(reader, array, data.rowsEvery(1));
      assertRefused(() -> DiskArray.open(data.stored, false), "the file is missing");
    }
  }

  @Test
  void verificationFindsDamageInEveryBlock() throws IOException {
    data = new RandomArray(directory, 17, 1_000_001);
    file = data.stored.file();
    for (long offset : new long[] {100, (16 << 20) - 1, 16 << 20, Files.size(file) - 1}) {
      flipBit(offset);
      assertRefused(() -> DiskArray.open(data.stored, true), "checksum");
      assertRefused(() -> data.stored.map(true, true), "checksum");
      DiskArray.open(data.stored, false).close();
      data.stored.map(false, true).close();
      flipBit(offset);
    }
    DiskArray.open(data.stored, true).close();
  }

  @Test
  void checksTheSizeWithoutVerification() throws IOException {
    truncate(5000);
    assertRefused(() -> DiskArray.open(data.stored, false), "has 5000 bytes");
    assertRefused(() -> data.stored.map(false, false), "has 5000 bytes");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void leavesNoDescriptorOrContext() throws IOException {
    long contexts = aioContexts();
    try (DiskArray array = DiskArray.open(data.stored, true);
        DiskReader reader = new DiskReader()) {
      data.assertReads(reader, array, 7);
      assertThat(aioContexts()).as("after a single request").isEqualTo(contexts);
      data.assertReads(reader, array, data.rowsEvery(1));
      assertThat(openFiles()).containsOnlyOnce(file.toFile().getCanonicalFile());
    }
    data.stored.map().close();
    flipBit(5000);
    assertRefused(() -> DiskArray.open(data.stored, true), "checksum");
    assertRefused(data.stored::map, "checksum");
    truncate(5000);
    assertRefused(() -> DiskArray.open(data.stored, true), "5000 bytes");
    assertThat(openFiles()).doesNotContain(file.toFile().getCanonicalFile());
    assertThat(aioContexts()).isEqualTo(contexts);
  }

  private static List<File> openFiles() throws IOException {
    List<File> files = new ArrayList<>();
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      files.add(descriptor.getCanonicalFile());
    }
    return files;
  }

  private static long aioContexts() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(mapping -> mapping.contains("[aio]"))
        .count();
  }

  private void truncate(long length) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.setLength(length);
    }
  }

  private void flipBit(long offset) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.seek(offset);
      int value = open.read();
      open.seek(offset);
      open.write(value ^ 1);
    }
  }

  private void assertRefused(ThrowingCallable action, String cause) {
    assertThatThrownBy(action)
        .isInstanceOf(DatasetException.class)
        .hasMessageContainingAll(file.toString(), cause);
  }
}
