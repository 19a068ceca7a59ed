package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input that a reader could get wrong without any error. */
class DoubtfulInputTest {
  @TempDir Path temp;

  private Preprocess job() {
    return Preprocess.with(Fixtures.spark()).overwrite();
  }

  private Readback write(Preprocess job) {
    return new Readback(job.writeTo(temp.resolve("out")));
  }

  private Preprocess edges(String text) {
    return job().edges("n:e:n", Fixtures.csv(temp, text), e -> e);
  }

  private Preprocess labels(String rows) {
    return edges("1,2\n")
        .split(1, 0, 0)
        .nodes(
            "n",
            Fixtures.csv(temp, "id;y\n" + rows),
            n -> n.id("id").task(TaskOptions.multiLabel("t", "y")));
  }

  @Test
  void theLinesOfAQuotedCellNeverBecomeEdges() {
    String letter = "src,dst,note\n5,6,a\n6,7,b\n1,2,\"Hi\nThanks, Bob, and Al\nbye\"\n7,8,c\n";
    assertThatThrownBy(() -> write(edges(letter).badRows(BadRows.REJECT)))
        .hasMessageContainingAll("line 4", "could be rows");
  }

  @Test
  void aStrayQuoteSwallowsNoRow() {
    Readback stored =
        write(edges("src,dst,note\n5,6,a\n1,2,\"abc\n3,4,\"def\"\n").badRows(BadRows.REJECT));
    assertThat(stored.edges("n:e:n")).containsExactly("3>4", "5>6");
    assertThat(stored.data.rejectedRowCount()).isEqualTo(1);
  }

  @Test
  void aFirstEdgeWithABadWeightIsNotTakenForAHeader() {
    FileTable rows = Fixtures.csv(temp, "alice,bob,oops\nalice,carol,1\nbob,carol,2\n");
    assertThatThrownBy(() -> write(job().edges("n:e:n", rows, e -> e.weight("2"))))
        .hasMessageContaining("could be a header or a row");
  }

  @Test
  void aRowNumberIsAnIdOnlyByName() {
    FileTable nodes = Fixtures.csv(temp, ",id,y\n0,7,a\n1,8,b\n");
    assertThat(write(edges("7,8\n").nodes("n", nodes, n -> n.label("y"))).edges("n:e:n"))
        .containsExactly("7>8");
    assertThatThrownBy(() -> write(edges("\"\",\"a\",\"b\"\n\"1\",7,8\n\"2\",8,9\n")))
        .hasMessageContaining("--src and --dst");
    assertThatThrownBy(() -> write(edges(",a,b\n0,u,v\n1,v,w\n")))
        .hasMessageContaining("--src and --dst");
    FileTable rows = Fixtures.csv(temp, ",a,b\n0,7,8\n1,8,9\n");
    assertThat(write(job().edges("n:e:n", rows, e -> e.src("").dst("b"))).edges("n:e:n"))
        .containsExactly("0>8", "1>9");
  }

  @Test
  void listsOfClassesAreSplitAlikeOrRefused() {
    Readback stored = write(labels("1;3 17\n2;3 117\n"));
    assertThat(stored.data.task("t").classCount()).hasValue(118);
    assertThatThrownBy(() -> write(labels("1;[0, 1, 0, 1]\n2;[0, 1, 1]\n")))
        .hasMessageContaining("not all have 4");
    assertThatThrownBy(() -> write(labels("1;['a' 'b']\n2;['a']\n")))
        .hasMessageContaining("looks like a list");
  }

  @Test
  void partitionFoldersKeepTheirSpelling() {
    Fixtures.table("d int, s string", RowFactory.create(1, "007"), RowFactory.create(1, "7"))
        .write()
        .partitionBy("s")
        .parquet(temp + "/parts");
    Readback stored =
        write(job().edges("n:e:n", FileTable.at(temp + "/parts"), e -> e.src("s").dst("d")));
    assertThat(stored.edges("n:e:n")).containsExactly("7>1", "007>1");
  }

  @Test
  void aUriWithOneSlashIsNoLocalFolder() {
    assertThatThrownBy(() -> edges("1,2\n").writeTo("nosuch:/graph"))
        .hasMessageContaining("connector");
  }
}
