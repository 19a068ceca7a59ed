package io.graphfeed.dataset.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryFolderTest {
  @Test
  void aFolderThatOthersCanWriteIsPassedOver(@TempDir Path cache, @TempDir Path temporary)
      throws IOException {
    Path first = LibraryFolder.choose(cache, temporary);
    assertThat(first).hasParent(cache).isEqualTo(LibraryFolder.choose(cache, temporary));

    Files.setPosixFilePermissions(first, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path second = LibraryFolder.choose(cache, temporary);
    assertThat(second).hasParent(temporary);

    Files.setPosixFilePermissions(second, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path third = LibraryFolder.choose(cache, temporary);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(third)))
        .isEqualTo("rwx------");
  }

  @Test
  void jnaIsUnpackedThere() throws IOException {
    Posix.geteuid();
    assertThat(Path.of(System.getProperty("jnidispatch.path")).getParent())
        .isEqualTo(LibraryFolder.get());
  }
}
