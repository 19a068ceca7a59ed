package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.format.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An edge table's id column. */
class EdgeIdsTest {
  private static final String TYPE = "n:to:n";

  @TempDir Path temp;

  private Preprocess job(String rows, UnaryOperator<EdgeOptions> options) {
    return Preprocess.with(Fixtures.spark(16))
        .edges(TYPE, Fixtures.csv(temp, rows), e -> options.apply(e.src("s").dst("d")));
  }

  private Readback written(Preprocess job, String name) {
    return new Readback(job.writeTo(temp.resolve(name)));
  }

  private static String bytes(String id, int width) {
    return (id + "\0".repeat(width - id.length()))
        .chars()
        .mapToObj(Integer::toString)
        .collect(Collectors.joining(","));
  }

  @Test
  void everyStoredEdgeHasItsRowsIdWhateverTheOrderAndStrategy() {
    Random random = new Random(3);
    List<String> rows = new ArrayList<>();
    List<String> forward = new ArrayList<>();
    List<String> backward = new ArrayList<>();
    for (int id = -20; id < 130; id++) {
      // A third are copies of one edge, more than a task holds.
      int[] e = id % 3 == 0 ? new int[] {1, 2, 0} : random.ints(3, 0, 6).toArray();
      rows.add(e[0] + "," + e[1] + "," + e[2] + "," + id);
      forward.add(e[0] + ">" + e[1] + " " + id + " " + e[2]);
      backward.add(e[1] + ">" + e[0] + " " + id + " " + e[2]);
    }
    TaskOptions next = TaskOptions.linkPrediction("next").split(Splits.byTime(4, 5));
    List<Map<String, String>> arrays = new ArrayList<>();
    for (Strategy strategy : Strategy.values()) {
      Collections.shuffle(rows, random);
      String table = "s,d,t,key\n" + String.join("\n", rows);
      Preprocess job = job(table, e -> e.id("key").time("t").reverse("from").task(next));
      Readback back = written(job.strategy(strategy), strategy.name());
      Map.of(TYPE, forward, "n:from:n", backward)
          .forEach(
              (type, expected) -> {
                List<String> all = new ArrayList<>(back.history(type));
                assertThat(all).isNotEmpty();
                all.addAll(back.edges(type));
                assertThat(all).containsExactlyInAnyOrderElementsOf(expected);
              });
      arrays.add(back.arrays());
    }
    assertThat(arrays.get(0)).isEqualTo(arrays.get(1));
  }

  @Test
  void dedupKeepsTheSameRowsAsWithoutIdsAndThenTheLowestId() {
    String rows = "s,d,y,key\n1,2,b,3\n1,2,a,10\n1,2,a,9\n2,1,a,1\n3,1,a,5\n";
    TaskOptions kind = TaskOptions.classification("kind", "y").split(Splits.byRatio(1, 0, 0));
    Readback with = written(job(rows, e -> e.undirected().dedup().task(kind).id("key")), "with");
    Readback without = written(job(rows, e -> e.undirected().dedup().task(kind)), "without");
    assertThat(with.edges(TYPE)).containsExactly("2>1 1", "3>1 5", "1>2 9", "1>3 5");
    without.arrays().entrySet().stream()
        .filter(file -> file.getKey().matches("(task|ind).*"))
        .forEach(file -> assertThat(with.arrays()).contains(file));
  }

  @Test
  void oneIdThatIsNoPlainIntegerMakesAllText() {
    Readback back = written(job("s,d,key\n1,2,007\n1,3,-12345\n", e -> e.id("key")), "out");
    assertThat(back.edges(TYPE))
        .containsExactly("1>2 " + bytes("007", 6), "1>3 " + bytes("-12345", 6));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aColumnOfStringsStaysTextAlthoughItHoldsDigits(boolean fromParquet) {
    Dataset<Row> frame = Fixtures.table("s string, d long", RowFactory.create("1", 2L));
    Preprocess job = Preprocess.with(Fixtures.spark());
    for (String id : List.of("s", "d")) {
      UnaryOperator<EdgeOptions> options = e -> e.src("s").dst("d").id(id);
      if (fromParquet) {
        frame.write().parquet(temp.resolve(id).toString());
        job.edges("a:" + id + ":b", FileTable.at(temp.resolve(id).toString()), options);
      } else {
        job.edges("a:" + id + ":b", frame, options);
      }
    }
    Readback back = written(job, "out");
    assertThat(List.of("a:s:b", "a:d:b"))
        .map(type -> back.data.edgeFeatures(type).get("original_id"))
        .map(StoredArray::dtype)
        .containsExactly(DType.UINT8, DType.INT64);
    assertThat(back.data.manifest().nodeTypes())
        .map(Manifest.NodeType::textIds)
        .containsExactly(true, false);
  }

  @Test
  void aRowWithNoIdIsABadRow() {
    Preprocess job = job("s,d,key\n1,2,7\n1,3,\n", e -> e.id("key"));
    assertThatThrownBy(() -> written(job, "out"))
        .hasMessageContaining("line 3, column 'key': the edge's id is missing");
    Readback back = written(job.badRows(BadRows.REJECT), "out");
    assertThat(back.edges(TYPE)).containsExactly("1>2 7");
    assertThat(back.data.rejectedRowCount()).isEqualTo(1);
  }

  @Test
  void idsCanBeAddedLaterAndGrowInALaterRun() {
    String rows = "s,d,key\n1,2,8\n1,2,7\n";
    String out = temp.resolve("out").toString();
    job(rows, e -> e).writeTo(out);
    assertThat(new Readback(job(rows, e -> e.id("key")).addTo(out)).edges(TYPE))
        .containsExactly("1>2 7", "1>2 8");
    assertThat(written(job(rows + "2,1,ab\n", e -> e.id("key")).reuse(out), "later").edges(TYPE))
        .containsExactly("2>1 " + bytes("ab", 2), "1>2 " + bytes("7", 2), "1>2 " + bytes("8", 2));
  }
}
