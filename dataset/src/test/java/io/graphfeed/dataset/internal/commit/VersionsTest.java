package io.graphfeed.dataset.internal.commit;

import static io.graphfeed.dataset.TinyDataset.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.Verification;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.NpyHeader;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.dataset.internal.write.RandomGraph;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens and extends a dataset that the first release wrote. */
class VersionsTest {
  private static final Path FORMAT_1 = Path.of("src/test/resources/format-1");

  @TempDir Path directory;

  @BeforeEach
  void copyFixture() throws IOException {
    try (Stream<Path> walk = Files.walk(FORMAT_1)) {
      for (Path file : walk.skip(1).toList()) {
        Files.copy(file, directory.resolve(FORMAT_1.relativize(file)));
      }
    }
  }

  @Test
  void itOpensAndVerifies() throws IOException {
    GraphDataset data = whole();
    assertThat(data.formatVersion()).isEqualTo(1);
    assertThat(values(data.indptr())).containsExactly(0, 2, 3, 5, 5);
    assertThat(values(data.indices())).containsExactly(2, 3, 0, 0, 1);
    assertThat(DatasetFolder.local(directory).readManifest().tasks().get(0).classes())
        .containsExactly("no", "yes");
  }

  @Test
  void aNodeFeatureKeepsTheOldFiles() throws IOException {
    Manifest before = DatasetFolder.local(directory).readManifest();
    Manifest after = extend(writer -> addNodeFeature(writer, "more", DType.INT16, 7));
    assertThat(after.formatVersion()).isEqualTo(Manifest.FORMAT_VERSION);
    assertThat(after.files().keySet())
        .containsAll(before.files().keySet())
        .hasSize(before.files().size() + 1);
    assertThat(values(whole().feature("more"))).containsOnly(7);
    assertThat(directory.resolve("metadata.yaml"))
        .content()
        .contains("name: more", before.runId() + "/coo.npy");
  }

  @Test
  void bfloat16IsInt16ToNumPy() throws IOException {
    Manifest after = extend(writer -> addNodeFeature(writer, "half", DType.BFLOAT16, 0xc020));
    assertThat(after.formatVersion()).isEqualTo(Manifest.FORMAT_VERSION);
    try (MappedArray half = whole().feature("half").map();
        InputStream file = Files.newInputStream(whole().feature("half").file())) {
      assertThat(half.getDouble(3)).isEqualTo(-2.5);
      assertThat(NpyHeader.read(file).dtype()).isEqualTo(DType.INT16);
    }
  }

  @Test
  void theFirstEdgeFeatureGivesGraphBoltEdgeIds() throws IOException {
    Manifest after =
        extend(
            writer ->
                RandomGraph.fill(
                    writer,
                    writer.feature("edge", "node:edge:node", "e", null, DType.INT8, 5, 1),
                    LongStream.range(0, 5)));
    assertThat(after.formatVersion()).isEqualTo(Manifest.FORMAT_VERSION);
    assertThat(after.files().keySet())
        .filteredOn(file -> file.endsWith("graph.pt"))
        .containsExactly("data/" + after.runId() + "/graph.pt");
    whole();
  }

  @Test
  void aNameIsTakenOverOnlyOnRequest() throws IOException {
    assertThatThrownBy(() -> extend(writer -> addNodeFeature(writer, "feat", DType.INT8, 1)))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("already has a feature 'feat'");
    assertThatThrownBy(() -> extend(VersionsTest::addTask))
        .hasMessageContaining("already has a task 'node_classification'");
    whole();
    for (int value : new int[] {1, 2}) {
      extend(
          writer -> {
            writer.replacing();
            addNodeFeature(writer, "feat", DType.INT8, value);
            addTask(writer);
          });
      assertThat(values(whole().feature("feat"))).containsOnly(value);
      assertThat(whole().tasks()).hasSize(1);
      assertThat(directory.resolve("data").toFile().listFiles()).hasSize(2);
    }
  }

  @Test
  void rejectsOfLaterRunsFollowEarlierOnes() throws IOException {
    for (String line : List.of("{\"row\": 1}\n", "{\"row\": 22}\n")) {
      try (DatasetWriter writer = DatasetWriter.extend(DatasetFolder.local(directory))) {
        writer.wrote(writer.rejects(line.length(), 1).write(line.getBytes(UTF_8)));
        writer.keepRuns(0);
        writer.commit("g", 1, Map.of());
      }
    }
    assertThat(whole().rejectedRowCount()).isEqualTo(2);
    assertThat(directory.resolve(DatasetFolder.local(directory).readManifest().rejects()))
        .hasContent("{\"row\": 1}\n{\"row\": 22}\n");
  }

  @Test
  void onlyAWholeDatasetIsExtended() throws IOException {
    Path nowhere = directory.resolve("nowhere");
    assertThatThrownBy(() -> DatasetWriter.extend(DatasetFolder.local(nowhere)))
        .hasMessageContaining("no such folder");
    assertThat(nowhere).doesNotExist();
    Files.delete(whole().indices().file());
    assertThatThrownBy(() -> extend(writer -> {}))
        .isInstanceOf(DatasetException.class)
        .hasMessageContainingAll("indices.npy", "missing");
  }

  private Manifest extend(Consumer<DatasetWriter> additions) {
    try (DatasetWriter writer = DatasetWriter.extend(DatasetFolder.local(directory))) {
      writer.keepRuns(0);
      additions.accept(writer);
      return writer.commit("g", 0, Map.of());
    }
  }

  private static void addNodeFeature(DatasetWriter writer, String name, DType dtype, long bits) {
    ArrayTarget array = writer.feature("node", "node", name, null, dtype, 4, 1);
    RandomGraph.fill(writer, array, LongStream.of(bits, bits, bits, bits));
  }

  private static void addTask(DatasetWriter writer) {
    ArrayTarget seeds = writer.taskArray(Split.TEST, "seeds", DType.INT32, 1);
    RandomGraph.fill(writer, seeds, LongStream.of(3));
    Manifest.SeedSet set = new Manifest.SeedSet(Split.TEST, "node", seeds.entry(), null, null);
    writer.task(new Manifest.Task("node_classification", "nodes", null, List.of(), List.of(set)));
  }

  /** Also checks that {@code data/} holds just what the manifest names. */
  private GraphDataset whole() throws IOException {
    assertThat(Verification.of(directory).problems()).isEmpty();
    try (Stream<Path> walk = Files.walk(directory.resolve("data"))) {
      assertThat(walk.filter(Files::isRegularFile).map(f -> directory.relativize(f).toString()))
          .filteredOn(file -> !file.endsWith("/manifest.json"))
          .containsExactlyInAnyOrderElementsOf(
              DatasetFolder.local(directory).readManifest().files().keySet());
    }
    return GraphDataset.open(directory);
  }
}
