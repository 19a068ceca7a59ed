package io.graphfeed.dataset.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.Function;
import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a child of this process would inherit. */
@EnabledOnOs(OS.LINUX)
class ForkTest {
  private static final int F_GETFD = 1;
  private static final int FD_CLOEXEC = 1;

  @TempDir Path directory;

  private static int call(String name, Object... arguments) {
    return Function.getFunction(Platform.C_LIBRARY_NAME, name).invokeInt(arguments);
  }

  @Test
  void privateMemoryIsNotInherited() throws IOException {
    try (HostBuffer buffer = new HostBuffer(100)) {
      assertThat(Mapping.at(buffer.address()).isKeptFromForks()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {100, 3 << 20})
  void sharedMemoryIsNotInherited(long bytes) throws IOException {
    assumeTrue(SharedMemory.canHold(bytes));
    String name = UUID.randomUUID().toString();
    try (SharedMemory made = SharedMemory.open(name, bytes, at -> {});
        SharedMemory found = SharedMemory.open(name, bytes, at -> {})) {
      assertThat(Mapping.at(made.address()).isKeptFromForks()).isTrue();
      assertThat(Mapping.at(found.address()).isKeptFromForks()).isTrue();
    }
  }

  @Test
  void aDescriptorClosesOnExec() {
    int descriptor = Posix.open(directory.toString(), Posix.O_RDONLY);
    int flags = call("fcntl", descriptor, F_GETFD);
    Posix.close(descriptor);
    assertThat(flags).isEqualTo(FD_CLOEXEC);
  }

  // A duplicate shares the lock just as a child's descriptor does.
  @Test
  void aClosedLockIsFreeWhileItsDescriptorIsShared() throws IOException {
    int duplicate;
    try (PathLock lock = new PathLock(directory)) {
      assertThat(lock.tryExclusive()).isTrue();
      duplicate = call("dup", descriptorOf(directory));
    }
    try (PathLock next = new PathLock(directory)) {
      assertThat(duplicate).isPositive();
      assertThat(next.tryExclusive()).isTrue();
    } finally {
      Posix.close(duplicate);
    }
  }

  private static int descriptorOf(Path path) throws IOException {
    for (File link : new File("/proc/self/fd").listFiles()) {
      if (link.getCanonicalFile().equals(path.toFile().getCanonicalFile())) {
        return Integer.parseInt(link.getName());
      }
    }
    throw new AssertionError("not open: " + path);
  }
}
