package io.graphfeed.dataset;

import static io.graphfeed.dataset.TinyDataset.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatasetRunsTest {
  @TempDir Path directory;

  @Test
  void theLastTwoReplacedRunsStayAndOpen() {
    List<String> ids = Stream.of(1, 2, 3, 4).map(this::write).toList();
    assertThat(kept()).containsExactly(ids.get(3), ids.get(2), ids.get(1));
    assertThat(directory.resolve("data").toFile().list())
        .containsExactlyInAnyOrderElementsOf(kept());
    assertThat(valueIn(ids.get(1))).isEqualTo(2);
    assertThat(Verification.of(directory, ids.get(1)).problems()).isEmpty();
    assertThatThrownBy(() -> GraphDataset.open(directory, ids.get(0)))
        .hasMessageContainingAll("keeps no run", ids.get(0), ids.get(3));
  }

  @Test
  void keepingNoneDeletesAtOnceTellsReadersAndHoldsForOneCommit() {
    write(1);
    try (GraphDataset old = GraphDataset.open(directory)) {
      String only = write(2, 0);
      assertThat(directory.resolve("data").toFile().list()).containsExactly(only);
      assertThatThrownBy(() -> values(old.feature("x"))).hasMessageContaining("written again");
    }
    write(3);
    assertThat(kept()).hasSize(2);
  }

  @Test
  void aLargerNumberHoldsUntilAnotherIsGiven() {
    write(1, 4);
    Stream.of(2, 3, 4, 5, 6).forEach(this::write);
    assertThat(kept()).hasSize(5);
    DatasetRuns.at(directory).keep(1);
    assertThat(kept().stream().map(this::valueIn)).containsExactly(6L, 5L);
    assertThat(directory.resolve("data").toFile().list()).hasSize(2);
  }

  @Test
  void addingPushesNoRunOutAndSharedFilesGoWithTheirLastRun() {
    String first = write(1);
    write(2);
    Stream.of("a", "b", "c").forEach(this::add);
    assertThat(kept()).hasSize(5).endsWith(first);
    assertThat(kept())
        .allSatisfy(id -> assertThat(Verification.of(directory, id).passed()).isTrue());
    String only = write(3, 0);
    assertThat(directory.resolve("data").toFile().list()).containsExactly(only);
  }

  @Test
  void restoringSwitchesDglTooAndLosesNoRun() {
    List<String> ids = Stream.of(1, 2, 3).map(this::write).toList();
    DatasetRuns.at(directory).restore(ids.get(0));
    assertThat(kept()).containsExactly(ids.get(0), ids.get(2), ids.get(1));
    assertThat(directory.resolve("data").toFile().list()).hasSize(3);
    assertThat(Verification.of(directory).problems()).isEmpty();
    assertThat(directory.resolve("preprocessed/metadata.yaml")).content().contains(ids.get(0));
  }

  @Test
  void aRunThatLacksAFileIsNotRestored() throws IOException {
    String broken = write(1);
    String current = write(2);
    Files.delete(directory.resolve("data/" + broken + "/indices.npy"));
    assertThatThrownBy(() -> DatasetRuns.at(directory).restore(broken))
        .hasMessageContaining("indices.npy");
    assertThat(kept()).startsWith(current);
  }

  @Test
  void aDamagedManifestLosesNoRun() throws IOException {
    String first = write(1);
    String second = write(2);
    Files.writeString(directory.resolve("graphfeed.json"), "{");
    DatasetRuns.at(directory).restore(second);
    assertThat(kept()).containsExactly(second, first);
  }

  @Test
  void aRunThatHasNoManifestOfItsOwnIsKeptToo() throws IOException {
    String first = write(1);
    Files.delete(directory.resolve("data/" + first + "/manifest.json"));
    write(2);
    assertThat(valueIn(first)).isEqualTo(1);
  }

  @Test
  void onlyWhatGraphfeedOrGraphBoltWroteIsDeleted() throws IOException {
    String first = write(1);
    List<Path> mine =
        List.of(
            create("preprocessed/edges.csv"),
            create("preprocessed/data/x.npy"),
            create("preprocessed/data/" + first + "/mine.npy"),
            create("data/" + first + "/embeddings.npy"));
    List<Path> rebuilt =
        List.of(
            create("preprocessed/fused_csc_sampling_graph.pt"),
            create("preprocessed/data/" + first + "/feature-0.npy"));
    write(2, 0);
    write(3, 0);
    assertThat(mine).allSatisfy(file -> assertThat(file).exists());
    assertThat(rebuilt).allSatisfy(file -> assertThat(file).doesNotExist());
    assertThat(directory.resolve("data/" + first).toFile().list())
        .containsExactly("embeddings.npy");
  }

  @Test
  void theUsersOwnMetadataIsNeverReplaced() throws IOException {
    String first = write(1);
    Path mine = Files.writeString(directory.resolve("metadata.yaml"), "graph: mine");
    assertThatThrownBy(() -> write(2)).hasMessageContainingAll(mine.toString(), "move it");
    assertThat(mine).hasContent("graph: mine");
    assertThat(kept()).containsExactly(first);
  }

  @Test
  void verifyFindsDglOnAnOldRunAndItsRemedyWorks() throws IOException {
    write(1);
    Path ready = directory.resolve("preprocessed/metadata.yaml");
    byte[] stale = Files.readAllBytes(ready);
    String current = write(2);
    Files.write(ready, stale);
    assertThat(Verification.of(directory).problems())
        .singleElement()
        .satisfies(p -> assertThat(p).hasMessageContaining("restore " + directory + " " + current));
    DatasetRuns.at(directory).restore(current);
    assertThat(Verification.of(directory).problems()).isEmpty();
  }

  private Path create(String path) throws IOException {
    Files.createDirectories(directory.resolve(path).getParent());
    return Files.writeString(directory.resolve(path), path);
  }

  private String write(int value) {
    TinyDataset.write(directory, value);
    return kept().get(0);
  }

  private String write(int value, int keep) {
    try (DatasetWriter writer = DatasetWriter.begin(directory, true)) {
      TinyDataset.fill(writer, value, 1);
      writer.keepRuns(keep);
      return writer.commit("tiny", 0, Map.of()).runId();
    }
  }

  private void add(String feature) {
    try (DatasetWriter writer = DatasetWriter.extend(DatasetFolder.local(directory))) {
      try (PartWriter part =
          writer.feature("node", "n", feature, null, DType.INT8, 4, 1).openAtRow(0)) {
        part.put(new byte[4], 0, 4);
        writer.wrote(part.finish());
      }
      writer.commit("tiny", 0, Map.of());
    }
  }

  private List<String> kept() {
    return DatasetRuns.at(directory).list().stream().map(DatasetRun::id).toList();
  }

  private long valueIn(String run) {
    try (GraphDataset data = GraphDataset.open(directory, run)) {
      return values(data.feature("x"))[0];
    }
  }
}
