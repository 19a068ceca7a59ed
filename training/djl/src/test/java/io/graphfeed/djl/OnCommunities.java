package io.graphfeed.djl;

import io.graphfeed.dataset.GraphDataset;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test class both graphs of {@link Communities}. */
public abstract class OnCommunities {
  protected static GraphDataset plain;
  protected static GraphDataset typed;

  @BeforeAll
  protected static void writeGraphs(@TempDir Path folder) {
    plain = Communities.write(folder.resolve("plain"), false);
    typed = Communities.write(folder.resolve("typed"), true);
  }

  @AfterAll
  protected static void closeGraphs() {
    plain.close();
    typed.close();
  }
}
