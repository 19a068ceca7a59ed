package io.graphfeed.dataset.internal.commit;

import static io.graphfeed.dataset.TinyDataset.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.TinyDataset;
import io.graphfeed.dataset.Verification;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitTest {
  @TempDir Path directory;

  /** Writes everything and dies before the commit, with no chance to clean up. */
  public static final class KilledWriter {
    private KilledWriter() {}

    public static void main(String[] arguments) {
      TinyDataset.fill(DatasetWriter.begin(Path.of(arguments[0]), true), 99, 1);
      Runtime.getRuntime().halt(9);
    }
  }

  @Test
  void aKilledWriterLeavesTheOldDatasetAndTheNextOneClearsUp() throws Exception {
    TinyDataset.write(directory, 1);
    assertThat(runKilledWriter()).isEqualTo(9);
    assertWhole(1, 2);
    TinyDataset.write(directory, 2);
    assertWhole(2, 2);
  }

  @Test
  void aFailedWriterLeavesTheOldDatasetAndNothingElse() throws IOException {
    TinyDataset.write(directory, 1);
    try (DatasetWriter writer = DatasetWriter.begin(directory, true)) {
      TinyDataset.fill(writer, 2, 1);
      assertWhole(1, 2);
    }
    assertWhole(1, 1);
  }

  @Test
  void aFailedFirstWriterLeavesAnEmptyFolder() {
    DatasetWriter.begin(directory, false).close();
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void anArrayWithAHoleIsNotCommitted() throws IOException {
    TinyDataset.write(directory, 1);
    try (DatasetWriter writer = DatasetWriter.begin(directory, true)) {
      TinyDataset.fill(writer, 2, 1);
      writer.feature("node", "n", "never written", null, DType.INT8, 4, 1);
      assertThatThrownBy(() -> writer.commit("x", 0, Map.of())).hasMessageContaining("feature-1");
    }
    assertWhole(1, 1);
  }

  @Test
  void aSecondWriterIsRefusedHereAndInAnotherProcess() throws Exception {
    try (DatasetWriter first = DatasetWriter.begin(directory, false)) {
      assertThatThrownBy(() -> DatasetWriter.begin(directory, true))
          .hasMessageContaining("another job is writing");
      assertThat(runKilledWriter()).isEqualTo(1);
      TinyDataset.fill(first, 3, 1);
      first.commit("x", 0, Map.of());
    }
    assertWhole(3, 1);
  }

  @Test
  void replacingNeedsOverwrite() throws IOException {
    TinyDataset.write(directory, 1);
    assertThatThrownBy(() -> DatasetWriter.begin(directory, false))
        .hasMessageContaining("--overwrite");
    assertWhole(1, 1);
  }

  @Test
  void overwriteRefusesSomeoneElsesFolder() throws IOException {
    Path theirs = Files.writeString(directory.resolve("graphfeed.json"), "{\"my\": 1}");
    assertThatThrownBy(() -> DatasetWriter.begin(directory, true))
        .hasMessageContaining("not a graphfeed dataset");
    assertThat(directory.toFile().listFiles()).containsExactly(theirs.toFile());
  }

  @Test
  void overwriteKeepsTheUsersFilesAndDropsWhatGraphBoltRebuilt() throws IOException {
    TinyDataset.write(directory, 1);
    Path notes = Files.writeString(directory.resolve("data/notes.txt"), "mine");
    Path rebuilt = Files.writeString(directory.resolve("preprocessed/dataset_hash_value.txt"), "");
    TinyDataset.write(directory, 2);
    assertThat(notes).exists();
    assertThat(rebuilt).doesNotExist();
    assertThat(directory.resolve("preprocessed/metadata.yaml"))
        .content()
        .contains(GraphDataset.open(directory).runId());
  }

  private int runKilledWriter() throws Exception {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            KilledWriter.class.getName(),
            directory.toString())
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start()
        .waitFor();
  }

  private void assertWhole(int firstValue, int runs) throws IOException {
    assertThat(Verification.of(directory).problems()).isEmpty();
    assertThat(values(GraphDataset.open(directory).feature("x"))).startsWith(firstValue);
    assertThat(directory.resolve("data").toFile().listFiles()).hasSize(runs);
  }
}
