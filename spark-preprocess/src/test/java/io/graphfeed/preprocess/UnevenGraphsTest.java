package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Graphs whose shape, and not whose size, could make a job large. */
class UnevenGraphsTest {
  private static final int COPIES = 1500;
  private static final int TASK_ROWS = 128;

  @TempDir Path temp;

  /** The Spark work that one job started. */
  private static final class Work extends SparkListener {
    final AtomicInteger jobs = new AtomicInteger();
    final AtomicInteger tasks = new AtomicInteger();
    final AtomicLong mostBytesReceived = new AtomicLong();

    @Override
    public void onJobStart(SparkListenerJobStart job) {
      jobs.incrementAndGet();
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd task) {
      tasks.incrementAndGet();
      mostBytesReceived.accumulateAndGet(
          task.taskMetrics().shuffleReadMetrics().totalBytesRead(), Math::max);
    }
  }

  private static Work workOf(Runnable job) throws TimeoutException {
    SparkContext spark = Fixtures.spark().sparkContext();
    spark.listenerBus().waitUntilEmpty();
    Work work = new Work();
    spark.addSparkListener(work);
    job.run();
    spark.listenerBus().waitUntilEmpty();
    spark.removeSparkListener(work);
    return work;
  }

  private Work buildAndReuse(int types) throws TimeoutException {
    Dataset<Row> rows =
        Fixtures.spark()
            .range(0, 2L * types, 1, 1)
            .selectExpr("concat('t', id div 2) as t", "id", "id as x");
    Preprocess job =
        Preprocess.with(Fixtures.spark())
            .nodes("*", rows, n -> n.typeFrom("t").id("id").features("x", "x"))
            .edges("*:e:*", rows, e -> e.typeFrom("t", "t").src("id").dst("x"))
            .split(1, 0, 0)
            .withoutDgl();
    String first = temp.resolve("first " + types).toString();
    Path second = temp.resolve("second " + types);
    Work work =
        workOf(
            () -> {
              job.writeTo(first);
              job.reuse(first).writeTo(second);
            });
    assertThat(Fixtures.doubles(GraphDataset.open(second).nodeFeatures("t7").get("x")))
        .containsExactly(14, 15);
    return work;
  }

  @Test
  void moreNodeTypesTakeNoMoreJobsOrTasks() throws TimeoutException {
    Work few = buildAndReuse(10);
    Work many = buildAndReuse(30);
    assertThat(many.jobs).hasValue(few.jobs.get());
    assertThat(many.tasks).hasValue(few.tasks.get());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noTaskReceivesAllCopiesOfAnEdge(boolean dedup) throws TimeoutException {
    int copies = 400_000;
    // Random weights, which the shuffle cannot compress below three bytes each.
    Dataset<Row> rows =
        Fixtures.spark(copies / 20)
            .range(0, copies, 1, 2)
            .selectExpr("1 as s", "2 as d", "float(rand(1)) as w");
    Preprocess job =
        Preprocess.with(rows.sparkSession())
            .edges("n:e:n", rows, e -> (dedup ? e.dedup() : e).weight("w"));
    assertThat(workOf(() -> job.writeTo(temp.resolve("out"))).mostBytesReceived)
        .hasValueLessThan(copies);
    assertThat(GraphDataset.open(temp.resolve("out")).edgeCount()).isEqualTo(dedup ? 1 : copies);
  }

  static Stream<Named<UnaryOperator<EdgeOptions>>> edgeOptions() {
    TaskOptions links = TaskOptions.linkPrediction("links").split(Splits.byColumn("part"));
    return Stream.of(
        Named.of("bare", e -> e.undirected()),
        Named.of("bare, dedup", e -> e.dedup()),
        Named.of("values and a task", e -> e.weight("w").feature(Feature.of("x", "x")).task(links)),
        Named.of(
            "dedup over time", e -> e.time("w").feature(Feature.of("x", "x")).dedup().task(links)));
  }

  @ParameterizedTest
  @MethodSource("edgeOptions")
  void copiesOfAnEdgeGiveTheSameArraysHoweverManyTasksSortThem(UnaryOperator<EdgeOptions> options) {
    Map<String, String> whole = copies(100 * COPIES, Strategy.PACKED, options).arrays();
    for (Strategy strategy : Strategy.values()) {
      assertThat(copies(TASK_ROWS, strategy, options).arrays()).isEqualTo(whole);
    }
  }

  /** Two crowds among other edges. A single row holds one of the two out. */
  private Readback copies(int taskRows, Strategy strategy, UnaryOperator<EdgeOptions> options) {
    Dataset<Row> rows =
        Fixtures.spark(taskRows)
            .range(0, COPIES, 1, 2)
            .selectExpr(
                "if(id % 10 = 0, id % 7, id % 2) as s",
                "if(id % 10 = 0, id % 9, 4) as d",
                "1 + id % 3 as w",
                "if(id % 5 = 1, id * 37 % 101, 0) as x",
                "if(id = 777, 'test', 'train') as part");
    return new Readback(
        Preprocess.with(rows.sparkSession())
            .edges("n:e:n", rows, e -> options.apply(e.src("s").dst("d")))
            .strategy(strategy)
            .writeTo(temp.resolve(taskRows + " " + strategy)));
  }
}
