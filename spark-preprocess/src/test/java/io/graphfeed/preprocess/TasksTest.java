package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.Task;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TasksTest {
  @TempDir Path temp;

  private FileTable csv(String text) {
    return Fixtures.csv(temp, text);
  }

  private Preprocess job() {
    return Preprocess.with(Fixtures.spark()).overwrite();
  }

  private Preprocess withEdges() {
    return job().edges("n:e:n", csv("1,2\n"), e -> e);
  }

  private Readback write(Preprocess job) {
    return new Readback(job.writeTo(temp.resolve("out")));
  }

  @Test
  void nodesAreSplitByColumnListAndTimeForEachKindOfLabel() {
    FileTable nodes =
        csv(
            """
            id,part,day,tags,price,y
            3,TEST,2024-03-01,b|a,0.5,no
            1,train,2024-01-31,a,2,yes
            2,valid,2024-02-01T00:00:00Z,,,no
            4,,2023-01-01,c,7,
            """);
    Splits lists = Splits.byLists().list(Split.TEST, csv("id\n4\n1\n1\n"), "id");
    Readback stored =
        write(
            withEdges()
                .timeUnit(TimeUnit.DAYS)
                .nodes(
                    "n",
                    nodes,
                    n ->
                        n.id("id")
                            .time("day")
                            .task(
                                TaskOptions.regression("price", "price")
                                    .split(Splits.byColumn("part")))
                            .task(TaskOptions.classification("y", "y").split(lists))
                            .task(
                                TaskOptions.multiLabel("tags", "tags")
                                    .separator("|")
                                    .split(Splits.byTime("2024-02-01", "2024-03-01")))));
    assertThat(seeds(stored, "price", "n")).isEqualTo("[1=2@19753] [] [3=0.5@19783]");
    assertThat(seeds(stored, "y", "n")).isEqualTo("[2=0@19754, 3=0@19783] [] [1=1@19753]");
    assertThat(seeds(stored, "tags", "n"))
        .isEqualTo("[1=1,0,0@19753, 4=0,0,1@19358] [] [3=1,1,0@19783]");
    assertThat(stored.data.tasks().stream().map(Task::kind))
        .containsExactly("node_regression", "node_classification", "node_multi_label");
    assertThat(stored.feature("n", "timestamp"))
        .containsExactly("19753", "19754", "19783", "19358");
  }

  private static String seeds(Readback stored, String task, String type) {
    return Arrays.stream(Split.values())
        .map(split -> stored.seeds(task, split, type).toString())
        .collect(Collectors.joining(" "));
  }

  @Test
  void aFitOnTrainingRowsFollowsATaskInAnotherTableOfTheType() {
    Feature scaled = Feature.of("x", "x").transform(Transform.minMax()).fitOnTrain();
    TaskOptions task = TaskOptions.classification("y", "y").split(Splits.byColumn("part"));
    Readback stored =
        write(
            withEdges()
                .nodes("n", csv("id,x\n1,10\n2,20\n3,50\n4,90\n"), n -> n.id("id").feature(scaled))
                .nodes(
                    "n",
                    csv("id,y,part\n5,1,train\n3,1,test\n2,0,train\n1,0,train\n4,,train\n"),
                    n -> n.id("id").task(task)));
    assertThat(stored.feature("n", "x")).containsExactly("0", "1", "4", "8", "0");
  }

  @Test
  void listedEdgesAndTheirReversesLeaveTheGraphWhetherOrNotTheTableHasThem() {
    Splits lists =
        Splits.byLists()
            .list(Split.VALIDATION, csv("s,d\n2,1\n"))
            .list(Split.TEST, csv("d,s\n9,3\n4,3\n"));
    List<String> notes = new ArrayList<>();
    Readback stored =
        write(
            job()
                .onProgress(notes::add)
                .edges(
                    "n:e:n",
                    csv("s,d,x\n1,2,5\n2,3,6\n3,4,7\n"),
                    e ->
                        e.src("s")
                            .dst("d")
                            .undirected()
                            .feature(Feature.of("x", "x"))
                            .task(TaskOptions.linkPrediction("links").split(lists))));
    assertThat(stored.edges("n:e:n")).containsExactly("3>2 6", "2>3 6");
    assertThat(seeds(stored, "links", "n:e:n")).isEqualTo("[2>3] [2>1] [3>4, 3>9]");
    assertThat(notes).anyMatch(note -> note.contains("2 more rows"));
  }

  @Test
  void aRatioKeepsBothDirectionsOfAPairInOneSplit() {
    Dataset<Row> pairs = Fixtures.spark().range(2500).selectExpr("id % 50 as s", "id div 50 as d");
    Readback stored =
        write(job().edges("n:e:n", pairs, e -> e.task(TaskOptions.linkPrediction("links"))));
    List<String> test = stored.seeds("links", Split.TEST, "n:e:n");
    assertThat(test).hasSizeBetween(170, 330);
    assertThat(test.stream().map(pair -> pair.replaceAll("(.*)>(.*)", "$2>$1")))
        .containsExactlyInAnyOrderElementsOf(test);
    assertThat(stored.edges("n:e:n")).isEqualTo(stored.seeds("links", Split.TRAIN, "n:e:n"));
  }

  @Test
  void rowsAgainstAHeldOutEdgeStayOutUnlessKept() {
    FileTable edges = csv("s,d,part\n1,2,test\n2,1,train\n2,3,train\n");
    TaskOptions task = TaskOptions.linkPrediction("links").split(Splits.byColumn("part"));
    Supplier<Readback> run =
        () -> write(job().edges("n:e:n", edges, e -> e.src("s").dst("d").task(task)));
    assertThat(run.get().edges("n:e:n")).containsExactly("2>3");
    task.keepOppositeEdges();
    assertThat(run.get().edges("n:e:n")).containsExactly("2>1", "2>3");
  }

  @Test
  void aListCountsOnceForUnitedTablesAndHoldsOutADeduplicatedPair() {
    Splits lists = Splits.byLists().list(Split.TEST, csv("1,2,5\n"));
    UnaryOperator<EdgeOptions> options =
        e -> e.time("2").task(TaskOptions.linkPrediction("links").split(lists));
    Readback united =
        write(
            job().edges("a:e:b", csv("1,2,1\n"), options).edges("a:e:b", csv("1,2,5\n"), options));
    assertThat(seeds(united, "links", "a:e:b")).isEqualTo("[1>2@1] [] [1>2@5]");
    Readback single =
        write(job().edges("a:e:b", csv("1,2,1\n1,2,5\n1,3,1\n"), e -> options.apply(e).dedup()));
    assertThat(single.edges("a:e:b")).containsExactly("1>3 1");
  }

  @Test
  void aListedTestEdgeThatStaysInTheGraphIsNotFittedOn() {
    TaskOptions task =
        TaskOptions.regression("size", "2")
            .split(Splits.byLists().list(Split.TEST, csv("1,3,40\n")))
            .keepHeldOutEdges();
    Feature scaled = Feature.of("x", "2").transform(Transform.minMax()).fitOnTrain();
    Readback stored =
        write(
            job()
                .edges("a:e:b", csv("1,1,0\n1,2,10\n1,3,40\n"), e -> e.feature(scaled).task(task)));
    assertThat(stored.edges("a:e:b")).containsExactly("1>1 0", "1>2 1", "1>3 4");
  }

  @Test
  void edgesToClassifyCanStayInTheGraph() {
    TaskOptions task =
        TaskOptions.classification("fraud", "y").split(Splits.byTime("5", "9")).keepHeldOutEdges();
    Readback stored =
        write(
            job()
                .edges(
                    "card:pays:shop",
                    csv("c,s,t,y\n1,1,9,1\n1,1,4,0\n2,1,5,\n"),
                    e -> e.src("c").dst("s").time("t").task(task)));
    assertThat(stored.edges("card:pays:shop")).containsExactly("1>1 4", "2>1 5", "1>1 9");
    assertThat(seeds(stored, "fraud", "card:pays:shop")).isEqualTo("[1>1=0@4] [] [1>1=1@9]");
  }

  @Test
  void splitsThatCouldBeWrongAreRefused() {
    FileTable nodes = csv("id,part,t\n1,train,5\n2,holdout,6\n");
    Splits twice = Splits.byLists().list(Split.TRAIN, csv("1\n2\n")).list(Split.TEST, csv("2\n"));
    Map<Splits, String> problems =
        Map.of(
            Splits.byColumn("part"),
            "line 3, column 'part': 'holdout' is none of the splits",
            twice,
            "the id '2' is listed for both",
            Splits.byLists().list(Split.TEST, csv("7\n")),
            "such as '7'",
            Splits.byTime("2024-01-01", "2024-02-01"),
            "time_unit");
    problems.forEach(
        (split, message) ->
            assertThatThrownBy(
                    () ->
                        write(
                            withEdges()
                                .nodes(
                                    "n",
                                    nodes,
                                    n ->
                                        n.id("id")
                                            .time("t")
                                            .task(TaskOptions.seeds("s").split(split)))))
                .isInstanceOf(GraphFeedException.class)
                .hasMessageContaining(message));
  }
}
