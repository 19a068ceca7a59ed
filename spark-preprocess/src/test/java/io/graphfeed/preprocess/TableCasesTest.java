package io.graphfeed.preprocess;

import static io.graphfeed.preprocess.Fixtures.doubles;
import static io.graphfeed.preprocess.Fixtures.longs;
import static io.graphfeed.preprocess.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.Task;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableCasesTest {
  @TempDir Path temp;

  private static Row row(Object... values) {
    return RowFactory.create(values);
  }

  private static Preprocess job() {
    return Preprocess.with(Fixtures.spark());
  }

  private static Preprocess withEdges() {
    return job().edges("n:e:n", table("s int, d long", row(1, 2L)), e -> e);
  }

  private GraphDataset write(Preprocess job) {
    return Fixtures.verified(job.writeTo(temp.resolve("out dir [%20]")));
  }

  private void assertBad(Preprocess job, String... parts) {
    assertThatThrownBy(() -> write(job))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(parts);
  }

  private void assertBadNodes(
      Dataset<Row> nodes, UnaryOperator<NodeOptions> options, String... parts) {
    assertBad(withEdges().nodes("n", nodes, options), parts);
  }

  private FileTable folder(String... contents) throws IOException {
    Path folder = Files.createTempDirectory(temp, "table");
    Files.createFile(folder.resolve("_SUCCESS"));
    for (int i = 0; i < contents.length; i++) {
      Files.writeString(folder.resolve("part-" + i + ".csv"), contents[i]);
    }
    return FileTable.at(folder.toString());
  }

  @Test
  void valuesFollowTheirIdAcrossFilesTypesAndColumnOrders() throws IOException {
    FileTable nodes = folder("id,x,y\n2,2.5,1\n0,0.5,\n", "", "y,id,x\n3.0,1,1.5\n0,9,9.5\n");
    GraphDataset data =
        write(
            withEdges()
                .nodes("n", nodes, n -> n.id("id").features("f", "x").label("y"))
                .split(1, 0, 0));
    assertThat(Fixtures.ids(data)).containsExactly("0", "1", "2", "9");
    assertThat(Fixtures.edges(data)).containsExactly("1>2");
    assertThat(doubles(data.feature("f"))).containsExactly(0.5, 1.5, 2.5, 9.5);
    Task task = data.task("node_classification");
    assertThat(task.classCount()).hasValue(4);
    assertThat(longs(task.sets().get(Split.TRAIN).seeds())).containsExactly(1, 2, 3);
    assertThat(longs(task.sets().get(Split.TRAIN).labels().orElseThrow())).containsExactly(3, 1, 0);
  }

  @Test
  void readsEveryColumnTypeUnderAnyName() {
    Dataset<Row> nodes =
        table(
            "`i.d` decimal(20,0), `a``b` array<float>, c boolean, d short, e string, big long, y int",
            row(new BigDecimal(1), new float[] {1, 2}, true, (short) 3, "4e0", 16_777_217L, -1),
            row(
                new BigDecimal(2),
                new float[] {5, 6},
                false,
                (short) 7,
                "-.5",
                Long.MAX_VALUE,
                10));
    GraphDataset data =
        write(
            job()
                .edges("n:e:n", table("s double, d string", row(2.0, "1")), e -> e)
                .nodes(
                    "n",
                    nodes,
                    n ->
                        n.id("i.d")
                            .features("../f: x", "a`b", "2-4")
                            .features("g", DType.INT64, "big")
                            .nullIn("y", "")
                            .label("y")));
    assertThat(Fixtures.edges(data)).containsExactly("1>0");
    assertThat(doubles(data.feature("../f: x"))).containsExactly(1, 2, 1, 3, 4, 5, 6, 0, 7, -0.5);
    assertThat(longs(data.feature("g"))).containsExactly(16_777_217L, Long.MAX_VALUE);
    assertThat(data.tasks().get(0).classNames()).containsExactly("-1", "10");
  }

  @Test
  void readsParquetInSubfoldersAndPartitionsButNotDeltaTables() throws IOException {
    table("s int, d int", row(1, 2)).write().parquet(temp + "/nested");
    table("s int, d int", row(2, 1)).write().parquet(temp + "/nested/more");
    table("s int, d int", row(1, 2), row(2, 1)).write().partitionBy("d").parquet(temp + "/parts");
    for (String folder : List.of("/nested", "/parts")) {
      Preprocess job = job().edges("n:e:n", FileTable.at(temp + folder), e -> e.src("s").dst("d"));
      assertThat(Fixtures.edges(write(job.overwrite()))).containsExactly("1>0", "0>1");
    }
    Files.createDirectory(temp.resolve("parts/_delta_log"));
    assertThatThrownBy(() -> job().edges("n:e:n", FileTable.at(temp + "/parts"), e -> e))
        .hasMessageContaining("Delta");
  }

  @Test
  void keepsNodesWhenThereAreNoEdges() throws IOException {
    GraphDataset data =
        write(
            job()
                .edges("n:e:n", folder("src,dst\n"), e -> e)
                .nodes("n", folder("4\n5\n"), n -> n)
                .withoutDgl());
    assertThat(longs(data.indptr())).containsExactly(0, 0, 0);
    assertThat(data.directory().resolve("metadata.yaml")).doesNotExist();
  }

  @Test
  void refusesAGraphWithNoNodes() throws IOException {
    assertBad(job().edges("n:e:n", folder("# nothing\n"), e -> e), "no edges");
  }

  @Test
  void aRepeatedIdNamesItsFiles() throws IOException {
    assertBad(
        withEdges().nodes("n", folder("1\n2\n", "3\n2\n"), n -> n),
        "part-0.csv",
        "part-1.csv",
        "'2'",
        "twice");
    assertBad(withEdges().nodes("n", folder("1\n2\n1\n"), n -> n), "part-0.csv, line 3", "'1'");
    table("id int", row(1), row(2), row(1)).coalesce(1).write().parquet(temp + "/p q");
    assertBad(withEdges().nodes("n", FileTable.at(temp + "/p q"), n -> n), "/p q/part-0", "'1'");
  }

  @Test
  void missingNodesAreCountedWithExamples() throws IOException {
    FileTable edges = folder("1,2\n1,02\n9,1\n9,02\n");
    assertBad(
        job().edges("n:e:n", edges, e -> e).nodes("n", folder("1\n2\n"), n -> n),
        "3 edges name ids that are not in",
        "'9', '02'",
        "--missing-nodes");
  }

  @Test
  void anEmptyEndFailsUnlessDropped() throws IOException {
    FileTable edges = folder("1,2\n3,\n\\N,4\n5,6\n").nullMarker("\\N");
    assertBad(job().edges("n:e:n", edges, e -> e), "line 2, column 1", "missing");
    GraphDataset data = write(job().edges("n:e:n", edges, e -> e.missingNodes(MissingNodes.DROP)));
    assertThat(Fixtures.ids(data)).containsExactly("1", "2", "5", "6");
    assertThat(data.rejectedRowCount()).isEqualTo(2);
  }

  @Test
  void badValuesNameTheirRowColumnAndValue() {
    UnaryOperator<NodeOptions> x = n -> n.features("f", "x");
    assertBadNodes(table("id int, x string", row(7, "n/a")), x, "id is '7'", "column 'x'", "'n/a'");
    assertBadNodes(table("id int, x double", row(7, null)), x, "id is '7'", "missing");
    assertBadNodes(table("id int, x int", row(7, 16_777_217)), x, "16777217", "--feature-dtype");
    assertBadNodes(table("id int, x double", row(7, 1e300)), x, "does not fit float32");
    assertBadNodes(table("id double", row(1.5)), n -> n, "'1.5'", "exact integer");
    assertBadNodes(table("id int, x date"), x, "type date");
    assertBadNodes(table("id int, y int"), x, "no column 'x'", "[id, y]");
  }

  @Test
  void vectorsOfUnequalLengthAreRefusedWithinAndAcrossPartitions() {
    Dataset<Row> nodes = table("id int, x array<int>", row(1, new int[2]), row(2, new int[3]));
    for (Dataset<Row> parts : List.of(nodes, nodes.coalesce(1))) {
      assertBadNodes(parts, n -> n.features("f", "x"), "'2'", "3 values here, but 2");
    }
  }

  @Test
  void aFailedJobLeavesTheEarlierDatasetWhole() throws IOException {
    GraphDataset before = write(withEdges());
    assertBad(job().edges("n:e:n", folder("1,2\n3,4\n5\n"), e -> e).overwrite(), "line 3");
    assertThat(Fixtures.edges(GraphDataset.open(before.directory()))).containsExactly("0>1");
    assertThat(before.directory().resolve("data").toFile().list()).containsExactly(before.runId());
  }

  @Test
  void wrongOptionsAreRefusedBeforeAnyWork() {
    Dataset<Row> none = table("s int, d int");
    List<Runnable> mistakes =
        List.of(
            () -> write(job()),
            () -> write(job().edges("cites", none, e -> e)),
            () -> withEdges().split(0.8, 0.2, 0.1),
            () -> job().nodes("n", none, n -> n.features("only a name")));
    mistakes.forEach(m -> assertThatThrownBy(m::run).isInstanceOf(InvalidOptionException.class));
    assertThat(temp).isEmptyDirectory();
  }
}
