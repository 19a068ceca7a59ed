package io.graphfeed.dataset;

import static io.graphfeed.dataset.TinyDataset.values;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files that DGL really writes are in {@code checks/test_dgl_in_place.py}. */
class DglDatasetTest {
  private static final int MUTATIONS = Integer.getInteger("graphfeed.mutations", 400);

  @TempDir Path temp;
  private final DglFolder folder = new DglFolder();

  @Test
  void opensATypedGraphInPlace() throws IOException {
    try (GraphDataset data = GraphDataset.open(folder.write(temp))) {
      assertThat(data.nodeTypes()).containsExactly(Map.entry("item", 2L), Map.entry("user", 3L));
      assertThat(data.edgeTypes()).isEqualTo(Map.of("item:sold:user", 1L, "user:buys:item", 4L));
      assertThat(data.isWrittenByDgl()).isTrue();
      assertThat(data.maxInDegree()).isEqualTo(3);
      assertThat(values(data.indices())).containsExactly(4, 2, 3, 2, 0);
      assertThat(values(data.edgeIds().orElseThrow())).containsExactly(0, 2, 3, 1, 0);
      assertThat(values(data.feature("user/age"))).containsExactly(20, 30, 40);
      assertThat(data.tasks())
          .extracting(Task::kind)
          .containsExactly("node_classification", "link_prediction");
      assertThat(data.task("churn").sets()).containsOnlyKeys(Split.TEST);
      assertThat(data.omissions()).containsExactly("the graph feature 'year' is left out");
    }
    assertThat(Verification.of(temp).problems()).isEmpty();
  }

  @Test
  void leavesOutEdgeFeaturesThatNoIdTiesToAnEdge() throws IOException {
    DglFolder.replace(folder.entries, DglFolder.PICKLE, "_ORIGINAL", "_original");
    GraphDataset data = GraphDataset.open(folder.write(temp));
    assertThat(data.edgeFeatures("user:buys:item")).isEmpty();
    assertThat(data.omissions()).anyMatch(note -> note.contains("include_original_edge_id"));
  }

  @Test
  void refusesACompressedGraph() throws IOException {
    Path graph = folder.write(temp).resolve(DglFolder.GRAPH);
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(graph))) {
      for (Map.Entry<String, byte[]> entry : folder.entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    assertThatThrownBy(() -> GraphDataset.open(temp)).hasMessageContaining("it is compressed");
  }

  @Test
  void aFolderOfGraphfeedsOpensOnlyByItsManifest() throws IOException {
    Path directory = TinyDataset.write(temp.resolve("tiny"), 0);
    assertThat(GraphDataset.open(directory).isWrittenByDgl()).isFalse();
    Files.delete(directory.resolve("graphfeed.json"));
    assertThatThrownBy(() -> GraphDataset.open(directory)).hasMessageContaining("unfinished");
    // What is left is a dataset as DGL sees it, with a zip64 topology.
    Files.delete(directory.resolve("graphfeed.lock"));
    assertThat(values(GraphDataset.open(directory).indices())).containsExactly(TinyDataset.INDICES);
  }

  @Test
  void checksIdsAndChecksumsBeforeUse() throws IOException {
    folder.entries.put(DglFolder.INDICES, RawDataset.bytes(DType.INT32, 4, 2, 5, 2, 0));
    folder.files.put("pairs.npy", DglFolder.npy(DType.INT32, new long[] {1, 2}, 2, 2));
    GraphDataset data = GraphDataset.open(folder.write(temp));
    assertThatThrownBy(data.indices()::map).hasMessageContaining("entry 2 is node 5");
    StoredArray pairs = data.task("links").sets().get(Split.TRAIN).seeds();
    assertThatThrownBy(() -> pairs.read((chunk, offset) -> assertThat(chunk).isNull()))
        .hasMessageContaining("entry 1 is node 2, of only 2");

    byte[] zip = folder.zip();
    zip[(int) data.indices().dataOffset() + 8] = 3;
    Files.write(data.indices().file(), zip);
    assertThatThrownBy(data.indices()::map).hasMessageContaining("checksum");

    folder.entries.put(DglFolder.INDPTR, RawDataset.bytes(DType.INT32, 0, 9, 4, 4, 5, 5));
    assertRefused("its indptr does not ascend");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          type: user, name   | type: users, name | feature_data[0].type: it is 'users', which the graph lacks; did you mean 'user'?
          type: user, name   | name              | feature_data[0].type: expected text, but found nothing
          numpy, path: age   | torch, path: age  | only numpy files
          path: age.npy      | path: price.npy   | has 4 rows, but 'user' has 3 nodes
          path: labels.npy   | path: age.npy     | there are 2 seeds
          path: seeds.npy    | path: price.npy   | seeds are int32 or int64, of shape
          path: seeds.npy    | path: nowhere     | the file is missing
          name: seeds        | name: sources     | has no data named 'seeds'
          num_classes: 2     | num_classes: -2   | expected a whole number from 0
          name: links        | name: churn       | repeats the name
          graph_topology:    | graph:            | graph_topology: expected a mapping
          shop               | !!java.io.File x  | line 1, column 15: it is not valid YAML
          """)
  void saysWhatIsWrongWithTheMetadata(String old, String wrong, String cause) {
    DglFolder.replace(folder.files, DglFolder.METADATA, old, wrong);
    assertRefused(cause);
  }

  @Test
  void refusesPicklesThatAreNoGraph() {
    DglFolder.replace(folder.entries, DglFolder.PICKLE, "collections\nOrderedDict", "math\nsqrt");
    assertRefused("names math.sqrt, which is no part of a GraphBolt graph");
    Map.of(
            "(".repeat(100),
            "nested too deeply",
            "N" + "\u0085".repeat(200_000) + ".",
            "holds no FusedCSCSamplingGraph",
            "]q\0h\0a.",
            "holds no FusedCSCSamplingGraph",
            "N".repeat(2_000_001),
            "more than 2000000 operations",
            "X\u00ff\u00ff\u00ff\u007f",
            "cut short",
            "\u0080\u0004",
            "protocol 2")
        .forEach(
            (pickle, cause) -> {
              folder.entries.put(DglFolder.PICKLE, pickle.getBytes(ISO_8859_1));
              assertRefused(cause);
            });
  }

  private void assertRefused(String cause) {
    assertThatThrownBy(() -> GraphDataset.open(folder.write(temp)))
        .isInstanceOf(DatasetException.class)
        .hasMessageContaining(cause);
  }

  /** Any other exception, or a crash, fails it. Changed zip entries get a matching CRC. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "entries",
        DglFolder.PICKLE,
        DglFolder.GRAPH,
        "zip64",
        DglFolder.METADATA,
        "pairs.npy"
      })
  void mutatedFilesOpenOrAreRefusedClearly(String part) throws IOException {
    Random random = new Random(part.hashCode());
    Path file = part.equals("zip64") ? zip64() : folder.write(temp).resolve(part);
    boolean inZip = !Files.exists(file);
    byte[] whole = inZip ? new byte[0] : Files.readAllBytes(file);
    String[] names = folder.entries.keySet().toArray(String[]::new);
    int refused = 0;
    for (int round = 0; round < MUTATIONS; round++) {
      if (inZip) {
        DglFolder changed = new DglFolder();
        String name = part.equals("entries") ? names[1 + random.nextInt(names.length - 1)] : part;
        changed.entries.put(name, mutated(changed.entries.get(name), random));
        Files.write(temp.resolve(DglFolder.GRAPH), changed.zip());
      } else {
        Files.write(file, mutated(whole, random));
      }
      for (DatasetException problem : Verification.of(temp).problems()) {
        assertThat(problem.getMessage()).doesNotContain("Exception");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(MUTATIONS / 4);
  }

  private Path zip64() throws IOException {
    Path graph =
        GraphDataset.open(TinyDataset.write(temp, 0)).indptr().file().resolveSibling("graph.pt");
    Files.delete(temp.resolve("graphfeed.json"));
    Files.delete(temp.resolve("graphfeed.lock"));
    return graph;
  }

  private static byte[] mutated(byte[] original, Random random) {
    byte[] bytes = original.clone();
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(bytes.length);
      int from = random.nextInt(bytes.length);
      int length = Math.min(1 + random.nextInt(12), bytes.length - Math.max(at, from));
      switch (random.nextInt(12)) {
        case 0 -> bytes = Arrays.copyOf(bytes, at + 1);
        case 1, 2 -> System.arraycopy(bytes, from, bytes, at, length);
        case 3 -> Arrays.fill(bytes, at, at + length, (byte) (random.nextBoolean() ? 0 : -1));
        case 4, 5, 6 -> bytes[at] = (byte) "[]{}(),:-&*!'\"\\#%9 \n".charAt(random.nextInt(20));
        case 7, 8 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
        default -> bytes[at] = (byte) random.nextInt();
      }
    }
    return bytes;
  }
}
