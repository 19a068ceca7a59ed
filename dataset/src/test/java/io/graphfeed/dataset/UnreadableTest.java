package io.graphfeed.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.graphfeed.dataset.DatasetException.Kind;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnreadableTest {
  @Test
  void onlyAMissingOrShortFileIsDamage() {
    assertThat(
            List.of(
                new ConnectException("Connection refused"),
                new AccessDeniedException("a"),
                new FileNotFoundException("a (Permission denied)")))
        .allMatch(e -> DatasetException.ofRead("a", e).kind() == Kind.UNREADABLE);
    assertThat(
            List.of(
                new NoSuchFileException("a"), new FileNotFoundException("a"), new EOFException()))
        .allMatch(e -> DatasetException.ofRead("a", e).kind() == Kind.DAMAGED);
  }

  /** A loop of links stands in for a closed folder, which root could enter. */
  @Test
  void aFolderThatCannotBeEnteredIsNotCalledAbsent(@TempDir Path temp) throws IOException {
    Path loop = Files.createSymbolicLink(temp.resolve("loop"), temp.resolve("loop"));
    assertThatExceptionOfType(DatasetException.class)
        .isThrownBy(() -> GraphDataset.open(loop))
        .matches(e -> e.kind() == Kind.UNREADABLE);
  }
}
