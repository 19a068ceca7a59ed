package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.TimeRange;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The edges that a split by time holds out are stored beside the graph. */
class HistoryTest {
  private static final String CLICKS = "user:clicks:item";
  private static final String ROWS =
      "s,d,t,x,fold\n1,7,3,30,train\n1,8,12,120,train\n2,7,14,140,test\n1,7,21,210,train\n";

  private record Edge(int src, int dst, long time, int weight, int x) {
    Edge turned() {
      return new Edge(/* src= */ dst, /* dst= */ src, time, weight, x);
    }

    String text() {
      return src + ">" + dst + " " + weight + " " + x + " " + time;
    }
  }

  @TempDir Path temp;

  private static TaskOptions next() {
    return TaskOptions.linkPrediction("next").split(Splits.byTime(10, 20));
  }

  private Preprocess clicks(String rows, UnaryOperator<EdgeOptions> options) {
    return Preprocess.with(Fixtures.spark())
        .edges(CLICKS, Fixtures.csv(temp, rows), e -> options.apply(e.src("s").dst("d").time("t")));
  }

  @ParameterizedTest
  @CsvSource({
    "1, PACKED, 100, false, false",
    "2, PACKED, 100, true, true",
    "3, SQL, 2000, false, true",
    "4, SQL, 2000, true, false"
  })
  void everyRowIsInTheGraphOrBesideIt(
      long seed, Strategy strategy, int taskRows, boolean undirected, boolean dedup) {
    Random random = new Random(seed);
    // Half of the rows are a crowd: copies of one held-out edge, which no task can hold.
    List<Edge> rows =
        IntStream.range(0, 600)
            .mapToObj(
                i ->
                    i % 2 == 0
                        ? new Edge(20, 3, 15, random.nextInt(3), random.nextInt(50))
                        : new Edge(
                            random.nextInt(12),
                            random.nextInt(12),
                            random.nextInt(25),
                            random.nextInt(3),
                            i))
            .toList();
    Dataset<Row> table =
        Fixtures.table(
                "s int, d int, t long, w int, x int",
                rows.stream()
                    .map(e -> RowFactory.create(e.src, e.dst, e.time, e.weight, e.x))
                    .toArray(Row[]::new))
            .repartition((int) seed + 1);
    Preprocess job = Preprocess.with(Fixtures.spark(taskRows)).strategy(strategy);
    job.edges(
        "n:e:n",
        table,
        e -> {
          e.src("s").dst("d").time("t").weight("w").feature(Feature.of("x", "x")).task(next());
          e = dedup ? e.dedup() : e;
          return undirected ? e.undirected() : e.reverse("back");
        });
    Readback stored = new Readback(job.writeTo(temp));

    List<Edge> forward = new ArrayList<>(rows);
    if (undirected) {
      rows.stream().filter(e -> e.src != e.dst).map(Edge::turned).forEach(forward::add);
    } else {
      assertStored(stored, "n:back:n", rows.stream().map(Edge::turned).toList(), dedup);
    }
    assertStored(stored, "n:e:n", forward, dedup);
    assertThat(stored.data.task("next").isSplitByTime()).isTrue();
    assertThat(stored.data.timeRange()).contains(new TimeRange(0, 24));
  }

  private static void assertStored(Readback stored, String type, List<Edge> rows, boolean dedup) {
    Set<Object> pairs = new HashSet<>();
    List<Edge> kept = new ArrayList<>(rows);
    kept.sort(
        Comparator.comparingInt(Edge::dst)
            .thenComparingLong(Edge::time)
            .thenComparingInt(Edge::src)
            .thenComparingInt(Edge::weight)
            .thenComparingInt(Edge::x));
    kept.removeIf(e -> dedup && !pairs.add(List.of(e.src, e.dst)));
    assertThat(stored.edges(type))
        .isEqualTo(kept.stream().filter(e -> e.time < 10).map(Edge::text).toList());
    assertThat(stored.history(type))
        .isNotEmpty()
        .isEqualTo(kept.stream().filter(e -> e.time >= 10).map(Edge::text).toList());
  }

  @Test
  void whatAnotherSplitHoldsOutIsNoHistory() {
    TaskOptions byColumn = TaskOptions.linkPrediction("other").split(Splits.byColumn("fold"));
    Readback stored =
        new Readback(clicks(ROWS, e -> e.task(next()).task(byColumn)).writeTo(temp.resolve("a")));
    assertThat(stored.edges(CLICKS)).containsExactly("1>7 3");
    assertThat(stored.history(CLICKS)).containsExactly("1>7 21", "1>8 12");
    assertThat(stored.data.task("other").isSplitByTime()).isFalse();
  }

  @Test
  void aLinkTaskNeverKeepsItsAnswersInTheGraph() {
    Readback stored =
        new Readback(
            clicks(ROWS, e -> e.task(next().keepHeldOutEdges())).writeTo(temp.resolve("a")));
    assertThat(stored.edges(CLICKS)).containsExactly("1>7 3");
    assertThat(stored.history(CLICKS)).containsExactly("2>7 14", "1>7 21", "1>8 12");
    Preprocess byRatio =
        clicks(ROWS, e -> e.task(TaskOptions.linkPrediction("links").keepHeldOutEdges()));
    assertThatThrownBy(() -> byRatio.writeTo(temp.resolve("b")))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContainingAll("keep_held_out_edges", "answers");
  }

  @Test
  void aTaskIsSplitByTimeInAllOfItsTablesOrNone() {
    Preprocess job =
        clicks(ROWS, e -> e.task(next()))
            .edges(
                "user:buys:item",
                Fixtures.csv(temp, "1,7\n"),
                e -> e.task(TaskOptions.linkPrediction("next")));
    assertThatThrownBy(() -> job.writeTo(temp.resolve("a"))).hasMessageContaining("all or none");
  }

  @Test
  void anAddedFeatureCoversHistoryAndNeedsTheSameOne() {
    Path out = temp.resolve("out");
    clicks(ROWS, e -> e.task(next())).writeTo(out);
    UnaryOperator<EdgeOptions> more = e -> e.task(next()).feature(Feature.of("x", "x"));
    assertThatThrownBy(() -> clicks(ROWS.replace("1,8,12", "2,8,12"), more).addTo(out.toString()))
        .hasMessageContaining("not known to be this job's");
    Readback stored = new Readback(clicks(ROWS, more).addTo(out.toString()));
    assertThat(stored.edges(CLICKS)).containsExactly("1>7 3 30");
    assertThat(stored.history(CLICKS)).containsExactly("2>7 14 140", "1>7 21 210", "1>8 12 120");
    assertThat(stored.data.timeRange()).contains(new TimeRange(3, 21));

    Preprocess changed =
        clicks(ROWS.replace("210", "211"), e -> more.apply(e).feature(Feature.of("y", "x")));
    assertThatThrownBy(() -> changed.addTo(out.toString())).hasMessageContaining("differ");
  }
}
