package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.Split;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TypedTablesTest {
  @TempDir Path temp;

  private FileTable csv(String text) {
    return Fixtures.csv(temp, text);
  }

  private Preprocess job() {
    return Preprocess.with(Fixtures.spark()).overwrite();
  }

  private Readback write(Preprocess job) {
    return new Readback(job.writeTo(temp.resolve("out")));
  }

  @Test
  void typesComeFromColumnsAndKeepTheirIdsApart() {
    Readback stored =
        write(
            job()
                .nodes(
                    "*",
                    csv("kind,id,x\nuser,1,10\nitem,1,20\nitem,0,30\nshop,5,40\n"),
                    n -> n.typeFrom("kind").id("id").features("x", "x"))
                .edges(
                    "*:likes:*",
                    csv("a,s,b,d\nuser,1,item,0\nitem,1,item,0\nitem,0,item,0\n"),
                    e -> e.typeFrom("a", "b").src("s").dst("d").undirected())
                .edges("shop:sells:item", csv("src,dst\n"), e -> e));
    assertThat(stored.data.nodeTypes().toString()).isEqualTo("{item=2, shop=1, user=1}");
    assertThat(stored.data.edgeTypes().toString())
        .isEqualTo(
            "{item:likes:item=3, item:rev_likes:user=1, shop:sells:item=0, user:likes:item=1}");
    assertThat(stored.edges("item:likes:item")).containsExactly("0>0", "1>0", "0>1");
    assertThat(stored.edges("item:rev_likes:user")).containsExactly("0>1");
    assertThat(stored.feature("item", "x")).containsExactly("30", "20");
  }

  @Test
  void tablesOfOneEdgeTypeAreUnitedWhateverTheirColumns() {
    Readback stored =
        write(
            job()
                .edges("a:e:b", csv("s,d,w\n1,2,3\n"), e -> e.src("s").dst("d").weight("w"))
                .edges("a:e:b", csv("0.5,2,1\n"), e -> e.src("2").dst("1").weight("0")));
    assertThat(stored.edges("a:e:b")).containsExactly("1>2 0.5", "1>2 3");
    assertThat(Fixtures.doubles(stored.data.weights().orElseThrow())).containsExactly(0.5, 3);
  }

  @ParameterizedTest
  @EnumSource(Strategy.class)
  void aCountMakesIdsRowsAndKeepsIsolatedNodes(Strategy strategy) {
    Preprocess job =
        job()
            .strategy(strategy)
            .nodes("n", 4)
            .nodes(
                "n",
                csv("id,x\n2,7\n4,8\n"),
                n -> n.id("id").features("x", "x").missingNodes(MissingNodes.DROP))
            .edges("n:e:word", csv("1,5\n0,-5\n"), e -> e)
            .split(1, 0, 0);
    Readback stored = write(job);
    assertThat(stored.data.idMapFiles("n")).isEmpty();
    assertThat(stored.feature("n", "x")).containsExactly("0", "0", "7", "0");
    assertThat(stored.edges("n:e:word")).containsExactly("0>-5", "1>5");
    assertThat(stored.seeds("nodes", Split.TRAIN, "n")).containsExactly("0", "1", "2", "3");
    assertThat(stored.seeds("nodes", Split.TRAIN, "word")).containsExactly("-5", "5");
    assertThat(stored.data.rejectedRowCount()).isEqualTo(1);
  }

  @Test
  void anIdEqualToTheCountIsNoNode() {
    assertThatThrownBy(() -> write(job().nodes("n", 4).edges("n:e:n", csv("1,2\n4,0\n"), e -> e)))
        .hasMessageContainingAll("1 edges", "the nodes 0 to 3", "'4'");
  }

  @Test
  void aMatrixKeepsTheNodesThatOnlyItsSizeLineHas() {
    String text = "%%MatrixMarket matrix coordinate real symmetric\n4 4 2\n2 1 .5\n3 3 2\n";
    Readback stored = write(job().edges("n:e:n", csv(text), e -> e.weight("2")));
    assertThat(stored.ids("n")).containsExactly("1", "2", "3", "4");
    assertThat(stored.edges("n:e:n")).containsExactly("2>1 0.5", "1>2 0.5", "3>3 2");
  }

  @Test
  void aRejectedRowLeavesNoTraceButItsRecord() throws IOException {
    Readback stored =
        write(
            job()
                .badRows(BadRows.REJECT)
                .nodes("u", csv("id,x\n1,1\n2,oops\n,3\n4,4\n"), n -> n.id("id").features("x", "x"))
                .edges(
                    "u:*:i",
                    csv("s,r,d,w\n1,a,7,1\n2,a,7,1\n1,b,8,-1\n4,a:b,9,1\n4,a,,1\n4,a,7,2\n"),
                    e -> e.src("s").dst("d").typeFrom("r").weight("w")));
    assertThat(stored.feature("u", "x")).containsExactly("1", "4");
    assertThat(stored.ids("i")).containsExactly("7");
    assertThat(stored.data.edgeTypes()).containsOnlyKeys("u:a:i");
    assertThat(stored.edges("u:a:i")).containsExactly("1>7 1", "4>7 2");
    assertThat(stored.data.rejectedRowCount()).isEqualTo(6);
    assertThat(Files.readAllLines(stored.data.rejectsFile().orElseThrow()))
        .hasSize(6)
        .anyMatch(line -> line.contains("oops"))
        .anyMatch(line -> line.contains("2 -> 7") && line.contains("not a node of the type 'u'"));
  }

  @Test
  void theSqlStrategyReportsBadIdsAsThePackedOneDoes() {
    Dataset<Row> edges = Fixtures.table("s int, d string", RowFactory.create(1, "x"));
    Dataset<Row> gap = Fixtures.table("s int, d string", RowFactory.create(1, ""));
    Supplier<Preprocess> sql = () -> job().strategy(Strategy.SQL).nodes("n", csv("1\n2\n"), n -> n);
    assertThatThrownBy(() -> write(sql.get().edges("n:e:n", edges, e -> e)))
        .hasMessageContainingAll("1 edges name ids that are not in", "'x'");
    assertThatThrownBy(() -> write(sql.get().edges("n:e:n", gap, e -> e)))
        .hasMessageContaining("column 'd': the id is missing");
    Dataset<Row> twice = Fixtures.spark().range(0, 3, 1, 3).selectExpr("id % 2");
    assertThatThrownBy(
            () -> write(sql.get().nodes("n", twice, n -> n).edges("n:e:n", edges, e -> e)))
        .hasMessageContaining("the id '0' is in the node table twice");
  }

  @ParameterizedTest
  @EnumSource(Strategy.class)
  void idsThatAreNotUtf8AreRefusedRatherThanMerged(Strategy strategy) {
    Dataset<Row> edges =
        Fixtures.spark().sql("select cast(x'E9' as string) s, cast(x'E8' as string) d");
    assertThatThrownBy(() -> write(job().strategy(strategy).edges("n:e:n", edges, e -> e)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void jobsThatContradictThemselvesAreRefused() {
    FileTable pairs = csv("1,2,3\n");
    Map<String, Preprocess> mistakes =
        Map.of(
            "did you mean 'paper'",
            job().nodes("papers", pairs, n -> n).edges("paper:cites:paper", pairs, e -> e),
            "must agree",
            job().edges("a:e:b", pairs, e -> e).edges("a:e:b", pairs, e -> e.weight("2")),
            "made in two ways",
            job().edges("a:e:b", pairs, EdgeOptions::undirected).edges("b:rev_e:a", pairs, e -> e),
            "needs one * for each",
            job().edges("a:e:b", pairs, e -> e.typeFrom("2")),
            "needs a task",
            job()
                .edges(
                    "a:e:b",
                    pairs,
                    e ->
                        e.feature(Feature.of("x", "2").transform(Transform.minMax()).fitOnTrain())),
            "belongs on an edge table",
            job()
                .edges("a:e:a", pairs, e -> e)
                .nodes("a", pairs, n -> n.task(TaskOptions.linkPrediction("t"))));
    mistakes.forEach(
        (message, job) ->
            assertThatThrownBy(() -> write(job))
                .isInstanceOf(InvalidOptionException.class)
                .hasMessageContaining(message));
  }
}
