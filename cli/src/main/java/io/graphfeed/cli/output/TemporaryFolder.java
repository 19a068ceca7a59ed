package io.graphfeed.cli.output;

import io.graphfeed.dataset.internal.io.PosixStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that is deleted with all it holds. */
public record TemporaryFolder(Path path) implements AutoCloseable {
  public static TemporaryFolder create() throws IOException {
    return new TemporaryFolder(Files.createTempDirectory("graphfeed-"));
  }

  @Override
  public void close() throws IOException {
    PosixStorage.deleteTree(path);
  }
}
