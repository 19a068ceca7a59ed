package io.graphfeed.cli.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.cli.Outcome;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Sampler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sampled edges are found again in the table that they came from. */
class OriginalEdgeIdsTest {
  private static final String BUYS = "user:buys:item";
  private static final String RATES = "user:rates:item";
  private static final List<String> ROWS =
      List.of(
          "10,7,-9223372036854775808,é-1", "10,007,5,b", "10,7,6,12", "-3,7,9007199254740993,c");

  @TempDir static Path temp;

  @BeforeAll
  static void preprocess() throws IOException {
    Files.writeString(temp.resolve("e.csv"), "u,i,number,code\n" + String.join("\n", ROWS));
    Files.writeString(
        temp.resolve("job.yaml"),
        """
        edges:
          - {type: 'user:buys:item', path: e.csv, src: u, dst: i, id: number}
          - {type: 'user:rates:item', path: e.csv, src: u, dst: i, id: code}
        """);
    Outcome.of("preprocess TMP/job.yaml --out TMP/typed --json", temp).json();
    Outcome.of("preprocess --edges TMP/e.csv --edge-id number --out TMP/plain --json", temp).json();
  }

  private static List<String> expected(int idColumn) {
    return ROWS.stream()
        .map(row -> row.split(",", -1))
        .map(cells -> cells[0] + "," + cells[1] + "," + cells[idColumn])
        .toList();
  }

  private static List<String> dumped(Npz batch, String type, List<?> ids) {
    List<String> from = batch.strings(type.isEmpty() ? "original_ids" : "user/original_ids");
    List<String> to = batch.strings(type.isEmpty() ? "original_ids" : "item/original_ids");
    String hop = batch.entries().containsKey("indptr") ? "" : "_0";
    int[] sources = batch.ints(type + "indices" + hop);
    int[] destinations = batch.ints(type + "destinations" + hop);
    return IntStream.range(0, ids.size())
        .mapToObj(e -> from.get(sources[e]) + "," + to.get(destinations[e]) + "," + ids.get(e))
        .toList();
  }

  private static Npz dump(String dataset) throws IOException {
    String flags = " --all-nodes --fanout=-1 --per-edge-type --edge-ids --device cpu --json";
    String views = " --dump-views coo,original-ids --dump TMP/dump-" + dataset;
    Outcome.of("load TMP/" + dataset + flags + views, temp).json();
    return Npz.read(temp.resolve("dump-" + dataset + "/batch-00000.npz"));
  }

  private static List<Long> boxed(long[] values) {
    return Arrays.stream(values).boxed().toList();
  }

  @Test
  void aDumpHasThemBesideTheEdgeIdsAndFetchesNoFeature() throws IOException {
    Npz plain = dump("plain");
    assertThat(dumped(plain, "", boxed(plain.longs("original_edge_ids_0"))))
        .containsExactlyInAnyOrderElementsOf(expected(2));
    assertThat(plain.entries()).doesNotContainKey("original_id_0");

    Npz typed = dump("typed");
    assertThat(dumped(typed, BUYS + "/", boxed(typed.longs(BUYS + "/original_edge_ids_0"))))
        .containsExactlyInAnyOrderElementsOf(expected(2));
    assertThat(dumped(typed, RATES + "/", typed.strings(RATES + "/original_edge_ids_0")))
        .containsExactlyInAnyOrderElementsOf(expected(3));
    assertThat(dumped(typed, "", typed.strings("original_edge_ids_0")))
        .hasSize(2 * ROWS.size())
        .containsAll(expected(2))
        .containsAll(expected(3));
  }

  @Test
  void aDumpOfOneEdgeListHasThemToo() throws IOException {
    String flags = " --all-nodes --fanout 0 --subgraph induced --per-edge-type --edge-ids";
    String views = " --dump-views coo,original-ids --dump TMP/induced --device cpu --json";
    Outcome.of("load TMP/typed" + flags + views, temp).json();
    Npz batch = Npz.read(temp.resolve("induced/batch-00000.npz"));
    assertThat(dumped(batch, BUYS + "/", boxed(batch.longs(BUYS + "/original_edge_ids"))))
        .containsExactlyInAnyOrderElementsOf(expected(2));
    assertThat(dumped(batch, "", batch.strings("original_edge_ids"))).containsAll(expected(3));
  }

  @Test
  void onlyIntegersComeBackAsIntegers() {
    try (GraphDataset data = GraphDataset.open(temp.resolve("typed"));
        Loader loader =
            Loader.on(data)
                .device(Device.CPU)
                .allNodes()
                .sample(Sampler.inSubgraph().perEdgeType())
                .edgeIds()
                .build()) {
      Minibatch all = loader.epoch(0).iterator().next();
      assertThat(all.originalIntegerIds("user")).containsExactlyInAnyOrder(10, -3);
      assertThat(all.originalIds("item")).containsExactlyInAnyOrder("7", "007");
      assertThatThrownBy(() -> all.originalIntegerIds("item")).hasMessageContaining("are text");
      assertThatThrownBy(all::originalIntegerIds).hasMessageContaining("are text");
      assertThatThrownBy(() -> all.originalIntegerEdgeIds(0, RATES))
          .hasMessageContaining("are text");
    }
  }

  @Test
  void theEdgesTableHasAColumnOfThem() {
    try (SparkSession spark =
        SparkSession.builder().master("local[1]").config("spark.ui.enabled", false).getOrCreate()) {
      for (String type : List.of(BUYS, RATES)) {
        List<Row> rows =
            spark
                .read()
                .format("graphfeed")
                .option("table", "edges")
                .option("type", type)
                .load(temp.resolve("typed").toString())
                .select("src_id", "dst_id", "original_id")
                .collectAsList();
        assertThat(rows.get(0).get(2)).isInstanceOf(type.equals(BUYS) ? Long.class : String.class);
        assertThat(rows)
            .map(row -> row.mkString(","))
            .containsExactlyInAnyOrderElementsOf(expected(type.equals(BUYS) ? 2 : 3));
      }
    }
  }
}
