package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.Split;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GapLabelsTest {
  private static final String TASK = "node_classification";

  @TempDir Path temp;

  private Readback run(String nodes) throws IOException {
    Path job =
        Files.writeString(
            temp.resolve("job.yaml"),
            """
            split: [1, 0, 0]
            time_unit: days
            nodes: [{type: n, label: label, %s}]
            edges:
              - {type: 'n:e:n', sql: "SELECT 0, 1, '2/1/1970', '1.500'", time: 2, weight: 3,
                 time_format: M/d/yyyy, thousands: .}
            """
                .formatted(nodes));
    return new Readback(
        JobFile.read(Fixtures.spark(), job.toString()).writeTo(temp.resolve("out").toString()));
  }

  @Test
  void theMarkerMinusOneTakesLabelsAwayInParquetAndShiftsNoClass() throws IOException {
    Fixtures.table(
            "id long, x double, label long",
            RowFactory.create(0L, 0.5, 0L),
            RowFactory.create(1L, -1.0, 1L),
            RowFactory.create(2L, 0.25, -1L))
        .write()
        .parquet(temp.resolve("nodes").toString());
    assertThatThrownBy(() -> run("path: nodes"))
        .hasMessageContainingAll("'-1' could be a class", "--null-in 'label=-1'");
    Readback result = run("path: nodes, null: -1, features: [{name: x}]");
    assertThat(result.seeds(TASK, Split.TRAIN, "n")).containsExactly("0=0", "1=1");
    assertThat(result.feature("n", "x")).containsExactly("0.5", "-1", "0.25");
  }

  @Test
  void aJobFileGivesMarkersToOneColumn() throws IOException {
    Files.writeString(
        temp.resolve("n.csv"), "id,x,label\n0,-1,0\n1,-1,2.0\n2,1,-1.0\n3,1,NaN\n4,1,NA\n");
    Readback result = run("path: n.csv, null_in: {label: [-1, NA]}, features: [{name: x}]");
    assertThat(result.seeds(TASK, Split.TRAIN, "n")).containsExactly("0=0", "1=2");
    assertThat(result.feature("n", "x")).isEqualTo(List.of("-1", "-1", "1", "1", "1"));
    assertThat(result.edges("n:e:n")).containsExactly("0>1 1500 31");
  }

  @Test
  void paddingInArraysOfClassesIsNotTakenForAClass() throws IOException {
    String nodes =
        "sql: 'SELECT id, %s AS y FROM VALUES (0, array(2, -1)), (1, array(0, 3)) t(id, y)'";
    Path job = temp.resolve("job.yaml");
    String text =
        """
        nodes: [{type: n, %s, tasks: [{name: t, kind: multi_label, label: y}]}]
        edges: [{type: 'n:e:n', sql: 'SELECT 0, 1'}]
        """
            .formatted(nodes);
    Files.writeString(job, text.formatted("y"));
    assertThatThrownBy(() -> JobFile.read(Fixtures.spark(), job.toString()).writeTo(temp + "/out"))
        .hasMessageContainingAll("'-1' could be a class", "array_remove");
    Files.writeString(job, text.formatted("array_remove(y, -1)"));
    PreprocessResult result = JobFile.read(Fixtures.spark(), job.toString()).writeTo(temp + "/out");
    assertThat(result.manifest().tasks().get(0).numClasses()).isEqualTo(4);
  }

  @Test
  void theEmptyMarkerMakesThemClasses() throws IOException {
    Files.writeString(temp.resolve("n.csv"), "id,label\n0,0\n1,-1\n2,nan\n");
    assertThat(run("path: n.csv, null_in: {label: ''}").seeds(TASK, Split.TRAIN, "n"))
        .containsExactly("0=1", "1=0", "2=2");
  }
}
