package io.graphfeed.dataset;

import static io.graphfeed.dataset.TinyDataset.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DatasetException.Kind;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GraphDatasetTest {
  @TempDir Path temp;
  private Path directory;
  private Path manifest;
  private Path feature;

  @BeforeEach
  void write() {
    directory = TinyDataset.write(temp.resolve("tiny"), 10);
    manifest = directory.resolve("graphfeed.json");
    feature = GraphDataset.open(directory).feature("x").file();
  }

  @Test
  void readsBackWhatPartsWrote() {
    try (GraphDataset data = GraphDataset.open(directory)) {
      assertThat(values(data.indptr())).containsExactly(TinyDataset.INDPTR);
      assertThat(values(data.indices())).containsExactly(TinyDataset.INDICES);
      assertThat(values(data.feature("x"))).containsExactly(10, 11, 12, 13, 14, 15, 16, 17);
      assertThat(data.feature("x").shape()).containsExactly(4, 2);
      assertThat(data.maxInDegree()).isEqualTo(3);
      assertThat(data.edgeTypes()).isEqualTo(Map.of("n:e:n", 5L));
    }
    assertThat(Verification.of(directory).problems()).isEmpty();
  }

  @Test
  void opensAfterAMoveAndAChangeOfLineEndings() throws IOException {
    editManifest(text -> text.replace("\n", "\r\n"));
    Path moved = Files.move(directory, temp.resolve("other name"));
    assertThat(Verification.of(moved).problems()).isEmpty();
  }

  @Test
  void refusesAFolderWithNoDataset() throws IOException {
    Path file = Files.createFile(temp.resolve("file"));
    assertRefused(file, Kind.ABSENT, file, "it is a file");
    assertRefused(temp, Kind.ABSENT, temp, "no graphfeed.json");
    assertRefused(temp.resolve("no"), Kind.ABSENT, temp.resolve("no"), "no such folder");
  }

  @Test
  void refusesAnUnfinishedDataset() {
    Path fresh = temp.resolve("fresh");
    try (DatasetWriter writer = DatasetWriter.begin(fresh, false)) {
      TinyDataset.fill(writer, 0, 1);
      assertRefused(fresh, Kind.UNFINISHED, fresh.resolve("graphfeed.json"), "unfinished");
    }
  }

  @Test
  void refusesANewerFormat() throws IOException {
    Files.writeString(manifest, "{\"format_version\": 99, \"anything\": []}");
    assertRefused(directory, Kind.TOO_NEW, manifest, "version 99");
  }

  @Test
  void refusesAnEditedManifest() throws IOException {
    editManifest(text -> text.replace("\"max_in_degree\" : 3", "\"max_in_degree\" : 2"));
    assertRefused(directory, Kind.DAMAGED, manifest, "checksum");
  }

  @Test
  void refusesEveryTruncationOfTheManifest() throws IOException {
    String text = Files.readString(manifest).strip();
    for (int length = 0; length < text.length(); length += 7) {
      Files.writeString(manifest, text.substring(0, length));
      assertRefused(directory, Kind.DAMAGED, manifest, "not a valid manifest");
    }
  }

  @Test
  void refusesAMissingOrShortFile() throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(feature.toFile(), "rw")) {
      file.setLength(4100);
    }
    assertRefused(directory, Kind.DAMAGED, feature, "4100 bytes");
    Files.delete(feature);
    assertRefused(directory, Kind.DAMAGED, feature, "missing");
  }

  @Test
  void refusesAHeaderOfAnotherType() throws IOException {
    byte[] bytes = Files.readAllBytes(feature);
    bytes[22] = 'f';
    Files.write(feature, bytes);
    assertRefused(directory, Kind.DAMAGED, feature, "float64 (4, 2)");
  }

  @Test
  void refusesToMapOrReadDamagedData() throws IOException {
    flipLastBit(feature);
    StoredArray array = GraphDataset.open(directory).feature("x");
    assertThatThrownBy(array::map).hasMessageContainingAll(feature.toString(), "checksum");
    assertThatThrownBy(() -> array.read((chunk, offset) -> {})).hasMessageContaining("checksum");
  }

  @Test
  void verificationNamesEachDamagedFile() throws IOException {
    List<Path> files;
    try (Stream<Path> listed = Files.list(feature.getParent())) {
      files = listed.filter(file -> !file.endsWith("manifest.json")).toList();
    }
    assertThat(files).hasSize(5);
    for (Path file : files) {
      flipLastBit(file);
      assertThat(Verification.of(directory).problems())
          .extracting(DatasetException::file)
          .containsExactly(file);
      flipLastBit(file);
    }
  }

  @Test
  void verificationFindsAnIdOutsideTheGraph() {
    try (DatasetWriter writer = DatasetWriter.begin(directory, true)) {
      TinyDataset.fill(writer, 0, 4);
      writer.commit("tiny", 0, Map.of());
    }
    assertThat(Verification.of(directory).problems())
        .singleElement()
        .satisfies(
            problem -> assertThat(problem).hasMessageContainingAll("indices.npy", "source 4"));
  }

  @Test
  void aMappingKeepsTheOldDataWhenTheDatasetIsReplaced() {
    try (MappedArray old = GraphDataset.open(directory).feature("x").map()) {
      TinyDataset.write(directory, 50);
      DatasetRuns.at(directory).keep(0);
      assertThat(feature).doesNotExist();
      old.checkUnchanged();
      assertThat(old.getLong(7)).isEqualTo(17);
      assertThatThrownBy(() -> old.getLong(8)).isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  @ParameterizedTest
  @EnabledOnOs(OS.LINUX)
  @ValueSource(booleans = {true, false})
  void aMappingTellsTheKernelWhetherReadsAreRandom(boolean random) throws IOException {
    try (MappedArray mapped = GraphDataset.open(directory).feature("x").map(false, random)) {
      assertThat(mapped.getLong(7)).isEqualTo(17);
      String path = feature.toRealPath().toString();
      String flags =
          Files.readAllLines(Path.of("/proc/self/smaps")).stream()
              .dropWhile(line -> !line.endsWith(path))
              .filter(line -> line.startsWith("VmFlags:"))
              .findFirst()
              .orElseThrow();
      assertThat(flags.contains(" rr")).isEqualTo(random);
    }
  }

  private void editManifest(UnaryOperator<String> edit) throws IOException {
    Files.writeString(manifest, edit.apply(Files.readString(manifest)));
  }

  private static void flipLastBit(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length - 1] ^= 1;
    Files.write(file, bytes);
  }

  private static void assertRefused(Path directory, Kind kind, Path file, String cause) {
    assertThatThrownBy(() -> GraphDataset.open(directory))
        .hasMessageContainingAll(file.toString(), cause)
        .isInstanceOfSatisfying(DatasetException.class, e -> assertThat(e.kind()).isEqualTo(kind));
  }
}
